package io.leasewatch.core.plan;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.rollout.Trials;
import io.leasewatch.core.rollout.Waves;
import io.leasewatch.core.state.ServiceState;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the other services are going through, including what this plan has already approved for them. It is immutable. */
public final class OtherServices {
    static final OtherServices NONE = new OtherServices(Set.of(), Set.of(), Map.of(), Waves.NONE, List.of());

    private final Set<ServiceId> disrupted;
    private final Set<ServiceId> steady;
    private final Map<String, Set<ServiceId>> groups;
    private final Waves waves;
    private final List<ServiceState> states;

    private OtherServices(
            Set<ServiceId> disrupted,
            Set<ServiceId> steady,
            Map<String, Set<ServiceId>> groups,
            Waves waves,
            List<ServiceState> states) {
        this.states = states;
        this.disrupted = Collections.unmodifiableSet(disrupted);
        this.steady = steady;
        this.groups = groups;
        this.waves = waves;
    }

    /** @param unseen the states of services that this sweep did not look at */
    public static OtherServices of(List<ReviewedService> seen, List<ServiceState> unseen, RuleInput.Orders orders) {
        List<ServiceState> states = Stream.concat(unseen.stream(), seen.stream().map(ReviewedService::state))
                .toList();
        Set<ServiceId> disrupted = new TreeSet<>();
        Map<String, Set<ServiceId>> groups = new HashMap<>();
        for (ServiceState state : states) {
            if (state.disrupted()) {
                disrupted.add(state.id());
            }
            state.restarts()
                    .groups()
                    .forEach(group -> groups.computeIfAbsent(group, unused -> new TreeSet<>())
                            .add(state.id()));
        }
        Set<ServiceId> steady = seen.stream()
                .filter(reviewed -> reviewed.judged().steady()
                        || reviewed.judged().observed().gone())
                .map(ReviewedService::id)
                .collect(Collectors.toSet());
        Set<ServiceId> well = seen.stream()
                .filter(reviewed -> Trials.looksWell(reviewed.state(), reviewed.judged(), orders.now()))
                .map(ReviewedService::id)
                .collect(Collectors.toSet());
        return new OtherServices(
                disrupted,
                steady,
                groups,
                Waves.of(states, well, orders.controls(), orders.now())
                        .among(seen.stream().map(ReviewedService::judged).toList()),
                states);
    }

    /** The neighbours as the next service in the plan sees them. */
    OtherServices after(ServicePlan plan) {
        if (plan.approved().isEmpty()) {
            return this;
        }
        ServiceId service = plan.reviewed().id();
        Set<ServiceId> more = new TreeSet<>(disrupted);
        if (plan.disrupts()) {
            more.add(service);
        }
        return new OtherServices(
                more, steady, groups, waves.takenBy(service, plan.changes().keySet()), states);
    }

    /** The services in which a restart of ours may have healthy tasks down, in order. */
    public Set<ServiceId> disrupted() {
        return disrupted;
    }

    /** Another member of the group that is down, or that we can't see to be up. */
    public Optional<ServiceId> peerDown(String group, ServiceId service) {
        return groups.getOrDefault(group, Set.of()).stream()
                .filter(peer -> !peer.equals(service) && (disrupted.contains(peer) || !steady.contains(peer)))
                .findFirst();
    }

    /** The state of every service, whether or not this sweep looked at it. */
    public List<ServiceState> states() {
        return states;
    }

    public Waves waves() {
        return waves;
    }
}
