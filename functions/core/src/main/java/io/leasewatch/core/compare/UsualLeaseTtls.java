package io.leasewatch.core.compare;

import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.Question;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Learns the TTL that a service's leases usually get at a renewal. Vault gives less as a lease nears its max_ttl, so a
 * shorter TTL shows that the lease is about to end, even if we may not read its role.
 */
public final class UsualLeaseTtls {
    private static final long JITTER_SECONDS = 1;

    private UsualLeaseTtls() {}

    /** Returns the usual TTL in seconds for each path that issues leases. */
    public static Map<String, Long> learn(Map<String, Long> remembered, ObservedService service, Answers answers) {
        List<Credential.Lease> leases = service.tasks().stream()
                .flatMap(task ->
                        task.held().stream().flatMap(secret -> secret.holding().origins()))
                .filter(Credential.Lease.class::isInstance)
                .map(Credential.Lease.class::cast)
                .toList();
        Map<String, Long> longest = new TreeMap<>();
        Set<String> newlyIssued = new HashSet<>();
        for (Credential.Lease lease : leases) {
            if (answers.to(new Question.OfLease(lease.id())) instanceof Answer.Term term && term.alive()) {
                longest.merge(lease.path(), term.grant().plusMillis(500).toSeconds(), Math::max);
                if (LeaseTerm.onFirstGrant(term)) {
                    newlyIssued.add(lease.path());
                }
            }
        }
        Map<String, Long> grants = new TreeMap<>(remembered);
        if (!leases.isEmpty()) {
            // This is stored, so paths that have gone out of use must not pile up.
            grants.keySet()
                    .retainAll(leases.stream().map(Credential.Lease::path).collect(Collectors.toSet()));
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
