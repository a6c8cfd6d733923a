package io.leasewatch.core.judge;

import io.leasewatch.core.observe.Holding;
import io.leasewatch.core.observe.ObservedService;
import io.leasewatch.core.observe.ObservedTask;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Origin;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.Question;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Learns what a service's leases are granted below their ceiling, so that a shrinking grant can give it away. */
final class Grants {
    private static final long JITTER_SECONDS = 1;

    private Grants() {}

    /** By issuing path, in seconds. */
    static Map<String, Long> learn(Map<String, Long> remembered, ObservedService service, Answers answers) {
        Map<String, Long> longest = new TreeMap<>();
        Set<String> newlyIssued = new HashSet<>();
        for (ObservedTask task : service.tasks()) {
            for (SecretPolicy secret : task.secrets()) {
                Holding.of(secret, task).origins().forEach(origin -> {
                    if (origin instanceof Origin.Lease lease
                            && answers.to(new Question.OfLease(lease.id())) instanceof Answer.Term term) {
                        longest.merge(lease.path(), term.grant().plusMillis(500).toSeconds(), Math::max);
                        if (Lifespan.onFirstGrant(term)) {
                            newlyIssued.add(lease.path());
                        }
                    }
                });
            }
        }
        Map<String, Long> grants = new TreeMap<>(remembered);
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
