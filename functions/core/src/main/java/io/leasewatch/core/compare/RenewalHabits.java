package io.leasewatch.core.compare;

import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.Question;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Learns how long before a lease's end a service's client renews it, where that is later than Vault Agent would. */
final class RenewalHabits {
    static final Duration SPRING_LEASE = Duration.ofSeconds(60);
    static final Duration SPRING_TOKEN = Duration.ofSeconds(5);

    /** Stands for a client that was expected to renew late, and let its first lease run out. */
    static final long NOT_LATE = 0;

    /** A margin that is this much larger than the known one is not worth a write. */
    private static final long JITTER_SECONDS = 2;

    private RenewalHabits() {}

    /** Returns the margin in seconds for each path. Tasks with an Agent show nothing, since its habit is known. */
    static Map<String, Long> learn(Map<String, Long> remembered, ObservedService service, Answers answers) {
        Map<String, Long> margins = new TreeMap<>(remembered);
        if (margins.isEmpty()
                && service.tasks().stream().allMatch(task -> task.definition().hasAgent())) {
            return margins;
        }
        Set<String> paths = new HashSet<>();
        for (ObservedTask task : service.tasks()) {
            task.held().stream()
                    .flatMap(secret -> secret.holding().held().stream())
                    .filter(Credential.Lease.class::isInstance)
                    .map(Credential.Lease.class::cast)
                    .forEach(lease -> {
                        paths.add(lease.path());
                        var question = new Question.OfLease(lease.id());
                        if (!task.definition().hasAgent()
                                && answers.to(question) instanceof Answer.Term term
                                && term.alive()
                                && term.renewable()) {
                            learn(lease.path(), term, answers.overdue().get(question), task, margins);
                        }
                    });
        }
        if (!paths.isEmpty()) {
            margins.keySet().retainAll(paths);
        }
        return margins;
    }

    private static void learn(
            String path,
            Answer.Term term,
            Answer.@Nullable Term overdue,
            ObservedTask task,
            Map<String, Long> margins) {
        Duration age = Duration.between(term.issuedAt(), term.startedAt());
        if (LeaseTerm.onFirstGrant(term)) {
            // Half of Spring's margin has passed with no renewal.
            if (task.containers().runsSpring()
                    && term.late()
                    && term.seenAt().isAfter(term.expiresAt().minus(SPRING_LEASE.dividedBy(2)))
                    && term.grant().compareTo(SPRING_LEASE.multipliedBy(2)) > 0) {
                margins.putIfAbsent(path, NOT_LATE);
            }
        } else if (overdue != null
                && term.startedAt().isAfter(overdue.seenAt())
                && term.startedAt().isBefore(overdue.expiresAt())) {
            shown(path, Duration.between(term.startedAt(), overdue.expiresAt()), margins);
        } else if (age.compareTo(term.grant()) < 0) {
            // It was renewed within its first grant. If it then stays unrenewed for half a grant, that renewal was the
            // only one.
            if (!term.startedAt()
                    .isAfter(term.issuedAt().plus(term.grant().multipliedBy(4).dividedBy(5)))) {
                margins.remove(path);
            } else if (term.seenAt().isAfter(term.after(50))) {
                shown(path, term.grant().minus(age), margins);
            }
        }
    }

    private static void shown(String path, Duration margin, Map<String, Long> margins) {
        long seconds = Math.max(1, margin.toSeconds());
        margins.merge(
                path,
                seconds,
                (known, next) -> known == NOT_LATE || Math.abs(next - known) > JITTER_SECONDS ? next : known);
    }
}
