package io.leasewatch.core.compare;

import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.Question;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Learns the TTL that a service's leases usually get at a renewal. Vault gives less as a lease nears its max_ttl, so a
 * shorter TTL shows that the lease is about to end, even if we may not read its role.
 */
public final class UsualLeaseTtls {
    private static final long JITTER_SECONDS = 1;

    private UsualLeaseTtls() {}

    /** Returns the usual TTL in seconds for each path that issues leases. */
    public static Map<String, Long> learn(Map<String, Long> remembered, ObservedService service, Answers answers) {
        Set<Credential.Lease> leases = new HashSet<>();
        for (ObservedTask task : service.tasks()) {
            task.held()
                    .forEach(secret -> secret.holding().origins().forEach(origin -> {
                        if (origin instanceof Credential.Lease lease) {
                            leases.add(lease);
                        }
                    }));
        }
        Map<String, Long> longest = new HashMap<>();
        Set<String> paths = new HashSet<>();
        Set<String> newlyIssued = new HashSet<>();
        for (Credential.Lease lease : leases) {
            String path = lease.path();
            paths.add(path);
            if (answers.to(new Question.OfLease(lease.id())) instanceof Answer.Term term && term.alive()) {
                longest.merge(path, term.grant().plusMillis(500).toSeconds(), Math::max);
                if (LeaseTerm.onFirstGrant(term)) {
                    newlyIssued.add(path);
                }
            }
        }
        Map<String, Long> grants = new TreeMap<>(remembered);
        if (!paths.isEmpty()) {
            // This is stored, so paths that have gone out of use must not pile up.
            grants.keySet().retainAll(paths);
        }
        longest.forEach((path, seen) -> {
            long known = remembered.getOrDefault(path, 0L);
            // Only a new lease can show that the role's TTL was lowered. A renewal may be short because of max_ttl.
            if (seen > known + JITTER_SECONDS || (seen < known - JITTER_SECONDS && newlyIssued.contains(path))) {
                grants.put(path, seen);
            }
        });
        return grants;
    }
}
