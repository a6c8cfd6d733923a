package io.leasewatch.core.plan;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.ServiceState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The other services, with what this plan has already given them to do. */
public final class Neighbours {
    private final Set<ServiceId> disrupted = new TreeSet<>();
    private final Set<ServiceId> steady = new HashSet<>();
    private final Map<String, Set<ServiceId>> groups = new HashMap<>();
    private final Set<Change> proven = new HashSet<>();
    private final Map<Change, ServiceId> trying = new HashMap<>();
    private final Map<String, ServiceId> rollingOut = new HashMap<>();

    /** @param unseen the states of services that this sweep did not look at */
    Neighbours(List<Standing> seen, List<ServiceState> unseen) {
        unseen.forEach(this::add);
        for (Standing standing : seen) {
            add(standing.state());
            if (standing.judged().steady() || standing.judged().observed().gone()) {
                steady.add(standing.id());
            }
        }
    }

    private void add(ServiceState state) {
        if (state.disrupted()) {
            disrupted.add(state.id());
        }
        state.learned()
                .groups()
                .forEach(group ->
                        groups.computeIfAbsent(group, unused -> new TreeSet<>()).add(state.id()));
        state.learned().trials().forEach((source, trial) -> {
            var change = new Change(source, trial.version());
            if (trial.proven()) {
                proven.add(change);
                return;
            }
            trying.putIfAbsent(change, state.id());
            if (state.claim() != null || state.setbacks().unsettled()) {
                rollingOut.putIfAbsent(source, state.id());
            }
        });
    }

    void approve(ServiceId service, Remedy remedy, boolean disrupts) {
        if (disrupts) {
            disrupted.add(service);
        }
        remedy.changes().forEach(change -> trying.putIfAbsent(change, service));
    }

    Set<ServiceId> disrupted() {
        return disrupted;
    }

    /** Another member of the group that is down, or that we can't see to be up. */
    Optional<ServiceId> peerDown(String group, ServiceId service) {
        return groups.getOrDefault(group, Set.of()).stream()
                .filter(peer -> !peer.equals(service) && (disrupted.contains(peer) || !steady.contains(peer)))
                .findFirst();
    }

    /** The service that is trying this change first, or is still busy with the one before, until one has proved it. */
    Optional<ServiceId> canary(Change change) {
        return proven.contains(change)
                ? Optional.empty()
                : Optional.ofNullable(trying.getOrDefault(change, rollingOut.get(change.source())));
    }
}
