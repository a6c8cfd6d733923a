package io.leasewatch.core.source;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one sweep learned from the sources.
 *
 * @param changeRecords by the name in a {@link Answer.Current}
 * @param livePaths the paths, such as {@code aws/creds/app}, from which this Vault has shown a live lease
 * @param rolledBack a KV secret that has lost a version, if Vault has been restored from an older snapshot
 * @param overdue the terms that the last scan found unrenewed after 80% of their grant
 */
public record Answers(
        Map<Question, Answer> answers,
        Map<String, ChangeRecord> changeRecords,
        Set<String> livePaths,
        @Nullable String rolledBack,
        Map<Question, Answer.Term> overdue) {
    private static final Answer NOT_ASKED = Answer.Unreachable.byFault("the sweep ran out of time");

    public static Answers of(Map<Question, Answer> answers, Map<String, ChangeRecord> changeRecords) {
        return new Answers(answers, changeRecords, livePaths(answers), null, Map.of());
    }

    private static Set<String> livePaths(Map<Question, Answer> answers) {
        Set<String> paths = new HashSet<>();
        answers.forEach((question, answer) -> {
            if (question instanceof Question.OfLease lease && answer instanceof Answer.Term term && term.alive()) {
                paths.add(lease.lease().path());
            }
        });
        return paths;
    }

    public Answers afterRollbackOf(String secret) {
        return new Answers(answers, changeRecords, livePaths, secret, overdue);
    }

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

    /** What sweeps have seen of the source, if it answered with its current version. */
    public @Nullable ChangeRecord changeRecordOf(Question question) {
        return to(question) instanceof Answer.Current current ? changeRecords.get(current.name()) : null;
    }

    public Answers withOverdue(Map<Question, Answer.Term> terms) {
        return new Answers(answers, changeRecords, livePaths, rolledBack, terms);
    }
}
