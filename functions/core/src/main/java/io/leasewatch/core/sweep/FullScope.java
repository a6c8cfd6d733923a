package io.leasewatch.core.sweep;

import io.leasewatch.core.check.StoredState;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.scan.Scope;
import io.leasewatch.core.state.Bookmark;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Store;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Decides what a full sweep looks at first, when the last one could not look at everything. */
final class FullScope {
    private static final Set<Reason> WITH_A_DEADLINE =
            Set.of(Reason.LEASE_GONE, Reason.LEASE_EXPIRING, Reason.CERT_EXPIRING, Reason.CERT_REVOKED);

    private FullScope() {}

    static Scope of(List<String> clusters, StoredState past) {
        Bookmark bookmark = past.bookmark();
        return new Scope(
                Scope.Purpose.SWEEP,
                clusters,
                null,
                past.services().keySet(),
                bookmark,
                bookmark == null ? List.of() : urgent(past, bookmark));
    }

    /**
     * Returns the services with a remedy under way or a credential that is ending, and then the other stale ones. Each
     * of the two lists continues from where the last sweep stopped. A service is followed by the rest of its group,
     * because it can't be restarted unless they are seen too.
     */
    private static List<ServiceId> urgent(StoredState past, Bookmark bookmark) {
        List<ServiceState> states = past.services().values().stream()
                .map(Store.Stored::state)
                .filter(state -> !state.id().standalone())
                .toList();
        ServiceId next = bookmark.urgent();
        Set<ServiceId> urgent = new LinkedHashSet<>();
        states.stream()
                .filter(state -> pressing(state)
                        || state.findings().stream()
                                .anyMatch(open -> open.reason().verdict() == Verdict.STALE))
                .sorted(Comparator.comparing((ServiceState state) -> !pressing(state))
                        .thenComparing(state -> next != null && state.id().compareTo(next) < 0))
                .forEach(state -> {
                    urgent.add(state.id());
                    Set<String> groups = state.restarts().groups();
                    if (!groups.isEmpty()) {
                        states.stream()
                                .filter(other -> !Collections.disjoint(
                                        groups, other.restarts().groups()))
                                .forEach(other -> urgent.add(other.id()));
                    }
                });
        return List.copyOf(urgent);
    }

    private static boolean pressing(ServiceState state) {
        return state.claim() != null
                || state.disrupted()
                || state.findings().stream().anyMatch(open -> WITH_A_DEADLINE.contains(open.reason()));
    }
}
