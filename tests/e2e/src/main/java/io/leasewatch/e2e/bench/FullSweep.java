package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.Sandbox;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The wall time of a sweep of 10,000 tasks in 500 services, in a 256 MB heap, with {@code policy-list.hcl}. */
final class FullSweep {
    private static final int TASKS = 10_000;
    private static final int RUNS = 3;

    /** The product's share of a bucket is full again after this. */
    private static final Duration REFILL = Duration.ofSeconds(5);

    private final RecordedFleet fleet;
    private final Sandbox sandbox;
    private final Figures figures;
    private final Build build;

    private FullSweep(Sandbox sandbox, Figures figures, Build build) {
        this.build = build;
        this.sandbox = sandbox;
        this.figures = figures;
        fleet = new RecordedFleet(sandbox, build, RecordedFleet.Also.TOKEN, Map.of());
    }

    static void measure(Sandbox sandbox, Figures figures) {
        figures.inTurn(sandbox, (own, build) -> new FullSweep(own, figures, build).run());
    }

    private void run() {
        figures.progress("issuing 10,000 tokens and leases for " + build);
        fleet.allowListing();
        fleet.growTo(TASKS);
        fleet.sweeper().heap(256);
        Run first = fleet.sweep();
        figures.note("%s, the first sweep ever, which reads every task definition and role: %s", build, first);
        figures.note("  %s", first.calls().counts());
        time("the default half of ECS's limits", 50);

        fleet.sweeper().env("LEASEWATCH_ECS_SHARE", "100").kill();
        fleet.sweep();
        time("all of ECS's limits", 100);
        if (figures.profiling() && build.isCurrent()) {
            Moments.await(Instant.now().plus(REFILL));
            Profile.flight(sandbox, fleet.sweeper(), fleet::sweep, figures);
        }
    }

    private void time(String limits, int share) {
        List<Run> runs = new ArrayList<>();
        for (int i = 0; i < RUNS; i++) {
            Instant refilled = Instant.now().plus(REFILL);
            Moments.await(refilled);
            runs.add(fleet.sweep());
        }
        runs.sort(Comparator.comparingDouble(Run::seconds));
        Samples wall = Samples.of(runs, Run::seconds);
        figures.note("%s, with %s: %s", build, limits, wall);
        figures.note("  the median run: %s", runs.get(RUNS / 2));
        figures.note("  ECS's floor is %.2f s", fleet.ecsSeconds(share));
        figures.atMost(
                build,
                "wall time over the floor, with " + limits,
                wall.median() / fleet.ecsSeconds(share),
                1.25,
                "times");
    }
}
