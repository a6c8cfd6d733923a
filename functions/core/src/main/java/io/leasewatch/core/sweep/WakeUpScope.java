package io.leasewatch.core.sweep;

import io.leasewatch.core.check.StoredState;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.rollout.Waves;
import io.leasewatch.core.scan.Scope;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides which services a sweep that was woken for a few of them has to look at. */
final class WakeUpScope {
    private WakeUpScope() {}

    /** Returns the scope of the sweep. It is empty if this stack watches none of the named services. */
    static Optional<Scope> around(Set<ServiceId> named, StoredState past, Settings settings, Instant now) {
        Predicate<ServiceId> reachable = id -> !id.standalone() && settings.covers(id.cluster());
        if (named.stream().noneMatch(reachable)) {
            return Optional.empty();
        }
        List<ServiceState> states =
                past.services().values().stream().map(Store.Stored::state).toList();
        Set<ServiceId> only = new TreeSet<>(named);
        only.addAll(firstInLine(
                states.stream().filter(state -> reachable.test(state.id())).toList(), settings.budget()));
        // A restart needs to see the other members of its group.
        Set<String> groups = only.stream()
                .flatMap(id -> past.of(id).state().restarts().groups().stream())
                .collect(Collectors.toSet());
        states.stream()
                .filter(state -> !Collections.disjoint(groups, state.restarts().groups()))
                .forEach(state -> only.add(state.id()));
        only.addAll(Waves.toRecheck(states, now));
        Waves.harmed(states).forEach(only::add);
        only.removeIf(reachable.negate());
        return Optional.of(Scope.only(only));
    }

    /**
     * Returns the most urgent waiting services of each queue. Every sweep sees them, so a freed budget slot goes to one
     * of them at once, and never to a service that is less urgent and merely happened to be woken.
     */
    private static List<ServiceId> firstInLine(List<ServiceState> states, int budget) {
        Comparator<@Nullable Instant> soonest = Comparator.nullsLast(Comparator.naturalOrder());
        return states.stream()
                .filter(state -> state.held() != null && state.held().place() != null)
                .sorted(Comparator.comparing(
                                (ServiceState state) -> Objects.requireNonNull(Objects.requireNonNull(state.held())
                                                .place())
                                        .deadline(),
                                soonest)
                        .thenComparing(
                                state -> Times.earliest(state.findings(), ServiceState.OpenFinding::since), soonest))
                .collect(Collectors.groupingBy(
                        state -> Objects.requireNonNull(state.held()).by()))
                .values()
                .stream()
                .flatMap(queue -> queue.stream().limit(budget))
                .map(ServiceState::id)
                .toList();
    }
}
