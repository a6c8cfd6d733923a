package io.leasewatch.core.source;

import java.util.Map;

/** All that one sweep learned from the sources. Sightings are by the name in a {@link Answer.Current}. */
public record Answers(Map<Question, Answer> answers, Map<String, Sighting> sightings) {
    private static final Answer NOT_ASKED = new Answer.Unreachable("the sweep ran out of time");

    public Answer to(Question question) {
        return answers.getOrDefault(question, NOT_ASKED);
    }

    public Answer at(String path) {
        return to(new Question.AtPath(path));
    }

    /** Whether two spellings, such as {@code secret/app} and {@code secret/data/app}, are of one secret. */
    public boolean samePlace(String one, String other) {
        return one.equals(other) || name(one).equals(name(other));
    }

    private String name(String path) {
        Answer answer = at(path);
        return answer instanceof Answer.Kv2 kv
                ? kv.name()
                : answer.polled().map(Change::source).orElse(path);
    }
}
