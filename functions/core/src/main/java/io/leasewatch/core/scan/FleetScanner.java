package io.leasewatch.core.scan;

import io.leasewatch.core.call.CallBudget;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.call.Memo;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.policy.Policy;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.receipt.Receipts;
import io.leasewatch.core.reload.Route;
import io.leasewatch.core.source.Sources;
import io.leasewatch.core.vaultlog.VaultLog;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reads ECS, the evidence and the sources. What can't be read, or is not read in time, is a gap, and the rest is still reported. */
public final class FleetScanner {
    private final Inputs inputs;
    private final Policies policies;
    private final ScanProgress progress = new ScanProgress();

    /**
     * The outside systems that a scan reads.
     *
     * @param receipts absent when there is no table
     * @param vaultLog absent unless Vault's audit log is used
     */
    public record Inputs(
            Fleet fleet,
            @Nullable Receipts receipts,
            @Nullable VaultLog vaultLog,
            Sources sources,
            Workers workers,
            Clock clock) {}

    public FleetScanner(Inputs inputs) {
        this.inputs = inputs;
        this.policies = new Policies(inputs.vaultLog() != null);
    }

    public ScanProgress progress() {
        return progress;
    }

    /**
     * @param knownVault the identity of the Vault that earlier sweeps saw; answers from any other are not used
     * @param memory a full sweep takes what it can from this
     */
    public Scan scan(Scope scope, Settings settings, @Nullable String knownVault, Instant deadline, TermMemory memory) {
        Clock clock = inputs.clock();
        Fleet fleet = inputs.fleet();
        VaultLog vaultLog = inputs.vaultLog();
        Instant start = clock.instant();
        Duration time = Duration.between(start, deadline);
        var callBudget = new CallBudget(time, clock);
        Sources.Reader reader = inputs.sources().open();
        // Only a service that was read whole can be restarted, so a slow Vault may hold up ECS for half of the time at
        // most.
        var lookups = new SourceLookups(
                reader,
                new TermLookups(reader, vaultLog, memory, scope, clock),
                scope,
                knownVault,
                inputs.workers(),
                callBudget,
                clock,
                start.plus(time.dividedBy(2)));
        var definitions = new Memo<String, TaskDefinition>();
        var context = new ScanContext(
                scope,
                settings.routes().contains(Route.RUN_COMMAND),
                inputs.workers(),
                progress,
                callBudget,
                new ReceiptLookup(fleet, inputs.receipts(), callBudget, scope),
                vaultLog == null
                        ? null
                        : (tasks, paths) ->
                                callBudget.call("the entries of Vault's log", () -> vaultLog.about(tasks, paths)),
                lookups,
                task -> definitions.get(
                        task.definitionArn(), arn -> callBudget.call("task definitions", () -> fleet.definition(arn))),
                (definition, tags) -> {
                    Policy policy = policies.of(definition, tags, settings.ignoredSecrets());
                    return scope.audit() ? policy : policy.forSweep();
                });
        var order = new ScanOrder(fleet, context, clock);
        progress.begin();
        // The last sixth is kept for the questions that are still open.
        Deadline.at(deadline.minus(time.dividedBy(6)), clock).run(() -> {
            order.readUrgent(start.plus(time.dividedBy(4)));
            order.readClusters();
        });
        Deadline.at(deadline, clock).run(() -> lookups.finish(deadline));
        return new Scan(order, lookups);
    }
}
