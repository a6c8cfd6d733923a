package io.leasewatch.core.scan;

import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The terms of leases and tokens that a warm function need not look up again yet. Nothing of it is stored, so a cold
 * function looks up everything.
 */
public final class TermMemory {
    /** Everything is looked up at least this often, because a lease whose revocation keeps failing stays listed. */
    public static final Duration ROTATION = Duration.ofMinutes(30);

    private record Kept(Answer.Term term, String vault, Instant until) {}

    private final Map<Question, Kept> terms = new ConcurrentHashMap<>();
    private final Map<Question, Answer.Term> overdue = new ConcurrentHashMap<>();

    /** The terms that were late for renewal when they were last seen. One that has been renewed since shows its client's habit. */
    public Map<Question, Answer.Term> overdue() {
        return Map.copyOf(overdue);
    }

    /** @param vault the identity of the Vault that is answering now */
    Optional<Answer.Term> recall(Question question, String vault, Instant now) {
        return Optional.ofNullable(terms.get(question))
                .filter(kept -> kept.vault().equals(vault) && now.isBefore(kept.until()))
                .map(Kept::term);
    }

    /**
     * Keeps what a look learned, in place of all that was known about the questions that it asked.
     *
     * @param goodUntil until when each answer may be used again; one that is left out is not kept
     */
    public void keep(Observation observation, Map<Question, Instant> goodUntil, Instant now) {
        String vault = observation.vault();
        observation.answers().forEach((question, answer) -> {
            overdue.compute(
                    question, (key, before) -> answer instanceof Answer.Term term ? term.late() ? term : null : before);
            Instant until = goodUntil.get(question);
            if (vault != null && until != null && answer instanceof Answer.Term term) {
                terms.put(question, new Kept(term, vault, Times.min(until, nextTurn(question, term.seenAt()))));
            } else {
                terms.remove(question);
            }
        });
        overdue.values().removeIf(term -> term.expiresAt().plus(ROTATION).isBefore(now));
        terms.values().removeIf(kept -> !now.isBefore(kept.until()));
    }

    /** Each question has its own second of the rotation, so the lookups of one cold sweep don't all come due together. */
    private static Instant nextTurn(Question question, Instant after) {
        long second = after.getEpochSecond();
        // The factor, a prime, spreads ids that differ only in their last character.
        long turn = question.hashCode() * 2_654_435_761L;
        return Instant.ofEpochSecond(second + 1 + Math.floorMod(turn - second, ROTATION.toSeconds()));
    }
}
