package io.leasewatch.core.scan;

import io.leasewatch.core.call.CallBudget;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.call.Memo;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.policy.Policy;
import io.leasewatch.core.receipt.Receipts;
import io.leasewatch.core.reload.Route;
import io.leasewatch.core.source.Sources;
import io.leasewatch.core.vaultlog.VaultLog;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads ECS, the receipts and the sources. What can't be read, or is not read in time, is recorded as a gap, and the rest
 * is still reported.
 */
public final class FleetScanner {
    private final Fleet fleet;
    private final @Nullable Receipts receipts;
    private final Sources sources;
    private final Workers workers;
    private final Clock clock;
    private final @Nullable VaultLog vaultLog;
    private final Policies policies;

    /** @param vaultLog absent unless Vault's audit log is used */
    public FleetScanner(
            Fleet fleet,
            @Nullable Receipts receipts,
            @Nullable VaultLog vaultLog,
            Sources sources,
            Workers workers,
            Clock clock) {
        this.vaultLog = vaultLog;
        this.policies = new Policies(vaultLog != null);
        this.fleet = fleet;
        this.receipts = receipts;
        this.sources = sources;
        this.workers = workers;
        this.clock = clock;
    }

    /** @param knownVault the identity of the Vault that earlier sweeps saw; answers from any other are not used */
    public Observation observe(Scope scope, Set<Route> routes, @Nullable String knownVault, Instant deadline) {
        return observe(scope, routes, List.of(), knownVault, deadline);
    }

    /** @param ignoredSecrets patterns for the injected secrets that are not watched */
    public Observation observe(
            Scope scope,
            Set<Route> routes,
            List<String> ignoredSecrets,
            @Nullable String knownVault,
            Instant deadline) {
        return look(scope, routes, ignoredSecrets, knownVault, deadline, new TermMemory())
                .observation();
    }

    /** The same, but a full sweep takes what it can from this memory. */
    public Scan look(
            Scope scope,
            Set<Route> routes,
            List<String> ignoredSecrets,
            @Nullable String knownVault,
            Instant deadline,
            TermMemory memory) {
        Instant start = clock.instant();
        Duration time = Duration.between(start, deadline);
        var callBudget = new CallBudget(time, clock);
        Sources.Reader reader = sources.open();
        var terms = new TermLookups(reader, memory, scope, clock);
        // A slow Vault holds up the reading of ECS for half of the time at most: only a service that was read whole can
        // be restarted.
        var lookups =
                new SourceLookups(reader, terms, knownVault, workers, callBudget, clock, start.plus(time.dividedBy(2)));
        var definitions = new Memo<String, TaskDefinition>();
        var pass = new ScanContext(
                scope,
                routes.contains(Route.RUN_COMMAND),
                workers,
                callBudget,
                new ReceiptLookup(fleet, receipts, callBudget, scope.audit()),
                vaultLog == null
                        ? null
                        : tasks -> callBudget.call("the entries of Vault's log", () -> vaultLog.about(tasks)),
                lookups,
                task -> definitions.get(
                        task.definitionArn(), arn -> callBudget.call("task definitions", () -> fleet.definition(arn))),
                (definition, tags) -> {
                    Policy policy = policies.of(definition, tags, ignoredSecrets);
                    return policy.optedIn() || scope.audit() ? policy : Policy.NONE;
                });
        var order = new ScanOrder(fleet, pass, clock);
        // The last sixth is kept for the questions that are still open.
        Deadline.at(deadline.minus(time.dividedBy(6)), clock).run(() -> {
            order.readUrgent(start.plus(time.dividedBy(4)));
            order.readClusters();
        });
        Deadline.at(deadline, clock).run(() -> lookups.finish(deadline));
        return new Scan(order, lookups);
    }
}
