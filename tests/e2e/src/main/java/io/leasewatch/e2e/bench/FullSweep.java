package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.aws.Call;
import io.leasewatch.sandbox.vault.AuditLog;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The calls and the wall time of a sweep of 10,000 tasks in 500 services, in a 256 MB heap. */
final class FullSweep {
    private static final int TASKS = 10_000;
    private static final int SERVICES = TASKS / RecordedFleet.TASKS_A_SERVICE;
    private static final int RUNS = 3;

    /** The product's share of a bucket is full again after this. */
    private static final Duration REFILL = Duration.ofSeconds(5);

    private final RecordedFleet fleet;
    private final Sandbox sandbox;
    private final Figures figures;

    private FullSweep(Sandbox sandbox, Figures figures) {
        this.sandbox = sandbox;
        this.figures = figures;
        fleet = new RecordedFleet(sandbox, RecordedFleet.Also.TOKEN, Map.of());
    }

    static void measure(Sandbox sandbox, Figures figures) {
        new FullSweep(sandbox, figures).run();
    }

    private void run() {
        figures.progress("issuing 10,000 tokens and leases");
        fleet.growTo(TASKS);
        fleet.sweeper().heap(256);
        Run first = fleet.sweep();
        figures.note("the first sweep ever, which reads every task definition and role: %s", first);
        figures.note("  %s", first.calls().counts());
        time("the default half of ECS's limits", 50);
        countCalls("a lease and a token each", 2);

        fleet.sweeper().env("LEASEWATCH_ECS_SHARE", "100").kill();
        fleet.sweep();
        time("all of ECS's limits", 100);
        if (figures.profiling()) {
            Moments.await(Instant.now().plus(REFILL));
            Profile.flight(sandbox, fleet.sweeper(), fleet::sweep, figures);
        }
        fleet.report(RecordedFleet.Also.NOTHING);
        countCalls("a lease each, from a batch token", 1);
    }

    private void time(String limits, int share) {
        List<Run> runs = new ArrayList<>();
        List<Double> lookups = new ArrayList<>();
        for (int i = 0; i < RUNS; i++) {
            Instant refilled = Instant.now().plus(REFILL);
            lookups.add(fleet.lookupSeconds());
            Moments.await(refilled);
            runs.add(fleet.sweep());
        }
        runs.sort(Comparator.comparingDouble(Run::seconds));
        double vault = new Samples(lookups).median();
        Samples wall = Samples.of(runs, Run::seconds);
        figures.note("with %s: %s", limits, wall);
        figures.note("  the median run: %s", runs.get(RUNS / 2));
        figures.note(
                "  floors: ECS %.2f s; Vault %.2f s, at %,.0f lookups a second",
                fleet.ecsSeconds(share), vault, 2 * TASKS / vault);
        figures.atMost(
                "wall time over the higher floor, with " + limits,
                wall.median() / Math.max(vault, fleet.ecsSeconds(share)),
                1.25,
                "times");
    }

    /** The fewest calls are those that no cache can spare: a page of each kind, and one read of each thing that can change. */
    private void countCalls(String shape, int lookupsATask) {
        Run run;
        int toVault;
        try (AuditLog log = sandbox.vault().countRequests()) {
            run = fleet.sweep();
            toVault = (int) log.requests().stream()
                    .filter(entry -> !entry.path().startsWith("sys/audit"))
                    .count();
        }
        int fewestAws = 3 * TASKS / 100 + SERVICES / 10;
        int fewestVault = lookupsATask * TASKS;
        figures.note(
                "%s: %,d calls to Vault (fewest %,d), %d to AWS (fewest %d)",
                shape, toVault, fewestVault, run.calls().count(), fewestAws);
        figures.note("  %s", run.calls().counts());
        figures.atMost(
                "calls over the fewest, " + shape,
                (double) (toVault + run.calls().count()) / (fewestVault + fewestAws),
                1.1,
                "times");
        figures.atMost(
                "writes besides the lock and the sweep's own record",
                run.calls().to("dynamodb").where(FullSweep::writesState).count(),
                0,
                "");
    }

    private static boolean writesState(Call call) {
        return !Set.of("Query", "BatchGetItem").contains(call.request().action())
                && !Set.of("lock", "memory")
                        .contains(
                                call.request().input().findPath("pk").path("S").asText());
    }
}
