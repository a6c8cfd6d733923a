package io.leasewatch.simulation;

import static java.time.Duration.ofMinutes;

import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.sweep.Metrics;
import io.leasewatch.core.sweep.SweepResult;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Spec;
import io.leasewatch.core.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * Checks that silence means safety: no task is truly past its act-by time for more than two sweeps with no remedy under
 * way and no alarm on. The alarms are worked out from the metrics as the template's are.
 */
final class Silence {
    private static final Duration LEAD = ofMinutes(15);
    private static final int MOST_SILENT_SWEEPS = 2;

    private final World world;
    private final Evidence evidence;
    private final Function<SweepResult, Map<String, Long>> metrics;
    private final Map<EcsTask, Integer> silentSweeps = new HashMap<>();
    private boolean atRiskAlarm;
    private int faultySweeps;

    Silence(World world, Function<SweepResult, Map<String, Long>> metrics) {
        this.world = world;
        this.evidence = new Evidence(world);
        this.metrics = metrics;
    }

    /** @param swept absent if the sweep failed before it looked */
    void afterSweep(Instant began, SweepResult swept) {
        Map<String, Long> published = swept == null ? Metrics.ofFailedSweep() : metrics.apply(swept);
        if (published.containsKey("AtRiskTasks")) {
            atRiskAlarm = published.get("AtRiskTasks") > 0;
        }
        if (!published.containsKey("Sweeps")) {
            return;
        }
        faultySweeps = published.getOrDefault("Faults", 0L) > 0 ? faultySweeps + 1 : 0;
        boolean alarm = atRiskAlarm || faultySweeps >= 2;
        for (EcsService service : world.ecs.all()) {
            for (EcsTask task : service.tasks()) {
                if (alarm || !pastActBy(task, began) || remedyUnderWay(service)) {
                    silentSweeps.remove(task);
                } else {
                    int sweeps = silentSweeps.merge(task, 1, Integer::sum);
                    Breach.unless(
                            sweeps <= MOST_SILENT_SWEEPS,
                            "silence",
                            task + " has been past its act-by time for " + sweeps
                                    + " sweeps, with no remedy and no alarm");
                }
            }
        }
    }

    /** A lease is past it once it is dead, or ends within the lead time, which is at most half of its life, with nobody to renew it. Its receipt, or the entry of its revocation, must have come. */
    private boolean pastActBy(EcsTask task, Instant then) {
        return task.running()
                && world.table.sequenceOf(task) == task.sequence
                && !evidence.lacksWhatItHolds(task)
                && task.files.stream().filter(file -> file.secret.minted()).anyMatch(file -> {
                    if (file.loaded.revokedAt() != null && !evidence.showsRevocationOf(file.loaded)) {
                        return false;
                    }
                    Instant end = file.loaded.end(world.time.now());
                    // A reload can't go before the Agent has rendered, which it does only near the lease's end.
                    boolean restarts = !task.service.spec.labels.containsKey("change-mode");
                    boolean certain = task.service.spec.agent == Spec.Agent.RUNS_ONCE
                            || file.loaded.withItsToken().stream().anyMatch(part -> part.ceiling.equals(end));
                    boolean willEnd = certain ? restarts : evidence.showsAbandonment(task, file);
                    Duration lead = Times.min(
                            LEAD, Duration.between(file.loaded.createdAt, end).dividedBy(2));
                    return end.minus(willEnd ? lead.minusSeconds(10) : Duration.ZERO)
                            .isBefore(then);
                });
    }

    /** ECS itself stops the tasks of a deleted service. A stop that was lost is under way all the same once its task has gone. */
    private boolean remedyUnderWay(EcsService service) {
        if (service.deleted()) {
            return true;
        }
        Claim claim = world.table.stateOf(service).claim();
        return claim != null
                && (world.ecs.acts.stream()
                                .anyMatch(act -> act.service().equals(service)
                                        && !act.at().isBefore(claim.at().minusSeconds(2)))
                        || (claim.action() == Action.STOP
                                && service.history.stream()
                                        .anyMatch(task -> task.stopped()
                                                && claim.goal().targets().contains(task.arn))));
    }
}
