package io.leasewatch.core.judge;

import io.leasewatch.core.observe.Holding;
import io.leasewatch.core.observe.ObservedService;
import io.leasewatch.core.receipt.Origin;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.Question;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Learns what a service's leases are granted below their ceiling, so that a shrinking grant can give it away. */
final class Grants {
    private static final long JITTER_SECONDS = 1;

    private Grants() {}

    /** By issuing path, in seconds. */
    static Map<String, Long> learn(Map<String, Long> remembered, ObservedService service, Answers answers) {
        List<Origin.Lease> leases = service.tasks().stream()
                .flatMap(task -> task.secrets().stream()
                        .flatMap(secret -> Holding.of(secret, task).origins()))
                .filter(Origin.Lease.class::isInstance)
                .map(Origin.Lease.class::cast)
                .toList();
        Map<String, Long> longest = new TreeMap<>();
        Set<String> newlyIssued = new HashSet<>();
        for (Origin.Lease lease : leases) {
            if (answers.to(new Question.OfLease(lease.id())) instanceof Answer.Term term && term.alive()) {
                longest.merge(lease.path(), term.grant().plusMillis(500).toSeconds(), Math::max);
                if (Lifespan.onFirstGrant(term)) {
                    newlyIssued.add(lease.path());
                }
            }
        }
        Map<String, Long> grants = new TreeMap<>(remembered);
        if (!leases.isEmpty()) {
            // This is stored, so paths that have gone out of use must not pile up.
            grants.keySet().retainAll(leases.stream().map(Origin.Lease::path).collect(Collectors.toSet()));
        }
        longest.forEach((path, seen) -> {
            long known = remembered.getOrDefault(path, 0L);
            // Only a first grant can show that the role now grants less; any other may be capped.
            if (seen > known + JITTER_SECONDS || (seen < known - JITTER_SECONDS && newlyIssued.contains(path))) {
                grants.put(path, seen);
            }
        });
        return grants;
    }
}
