package io.leasewatch.core.audit;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.leak.Holders;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.scan.FleetScanner;
import io.leasewatch.core.scan.Observation;
import io.leasewatch.core.scan.Scope;
import io.leasewatch.core.state.StackState;
import io.leasewatch.core.state.Store;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Looks at every task, says which of them hold a secret, and changes nothing. */
public final class HolderSearch {
    private final Fleet fleet;
    private final Function<Fleet, FleetScanner> observers;
    private final @Nullable Store store;
    private final Clock clock;

    /**
     * @param observers makes an observer that reads ECS through the given wrapper of the fleet
     * @param store absent when there is no table
     */
    public HolderSearch(Fleet fleet, Function<Fleet, FleetScanner> observers, @Nullable Store store, Clock clock) {
        this.fleet = fleet;
        this.observers = observers;
        this.store = store;
        this.clock = clock;
    }

    /**
     * @param asDeployed whether to use the clusters and settings of the stack that last swept this table
     * @throws Unavailable if the table can't be read, or if no task could be read from ECS
     */
    public HoldersReport run(Holders.Query query, Settings given, boolean asDeployed, Instant deadline) {
        StackState memory = store == null ? StackState.BLANK : store.memory();
        String knownVault = memory.knownVault(store == null ? List.of() : store.controls());
        Settings stack = asDeployed ? memory.deployed() : null;
        Settings chosen =
                stack == null ? given : stack.narrowedTo(given.clusters()).ignoring(given.ignoredSecrets());
        List<String> clusters =
                List.copyOf(new TreeSet<>(chosen.clusters().isEmpty() ? fleet.clusters() : chosen.clusters()));
        var live = new LiveTasks(fleet);
        Observation look = observers
                .apply(live)
                .observe(
                        Scope.of(clusters, null, Set.of(), true),
                        Set.of(),
                        chosen.ignoredSecrets(),
                        knownVault,
                        deadline);
        if (live.statuses().isEmpty() && !look.gaps().isEmpty()) {
            throw new Unavailable(look.gaps().get(0).detail());
        }
        return Holders.find(query, look, live.statuses(), chosen.narrowedTo(clusters), clock.instant());
    }
}
