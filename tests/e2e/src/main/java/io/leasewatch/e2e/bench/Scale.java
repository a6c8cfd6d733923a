package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Sandbox;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** One cluster, grown tenfold twice. It gets all of ECS's limits and Lambda's longest timeout, as a fleet so large would. */
final class Scale {
    private static final Pattern AFTER_COLLECTION = Pattern.compile("M->(\\d+)M");
    private static final int LAMBDA_SECONDS = 900;

    /** Linear is taken to mean that ten times the tasks cost no more than this much more for each. */
    private static final double LINEAR = 1.25;

    private record Size(int tasks, Run first, Run warm, int heap) {}

    private Scale() {}

    static void measure(Sandbox sandbox, Figures figures) {
        figures.inTurn(sandbox, (own, build) -> measure(own, build, figures));
    }

    private static void measure(Sandbox sandbox, Build build, Figures figures) {
        figures.note("%s:", build);
        var fleet = new RecordedFleet(
                sandbox,
                build,
                RecordedFleet.Also.TOKEN,
                Map.of("EcsRateShare", "100", "SweepTimeout", "" + LAMBDA_SECONDS));
        fleet.allowListing();
        Path gcLog = sandbox.processes().directory("gc").resolve("gc.log");
        fleet.sweeper().jvmOptions("-Xlog:gc:file=" + gcLog + "::filecount=0");
        at(1_000, 256, fleet, gcLog, figures);
        Size middle = at(10_000, 256, fleet, gcLog, figures);
        Size large = at(100_000, 1024, fleet, gcLog, figures);
        figures.atMost(
                build,
                "100,000 tasks in a 1 GB heap, the slower sweep",
                Math.max(large.first().seconds(), large.warm().seconds()),
                LAMBDA_SECONDS,
                "s");
        figures.atMost(
                build,
                "wall time a task, 100,000 over 10,000",
                large.warm().seconds() / middle.warm().seconds() / 10,
                LINEAR,
                "times");
        figures.atMost(
                build,
                "CPU time a task, 100,000 over 10,000",
                large.warm().cpu() / middle.warm().cpu() / 10,
                LINEAR,
                "times");
        figures.atMost(build, "heap a task, 100,000 over 10,000", 0.1 * large.heap() / middle.heap(), LINEAR, "times");
    }

    /** A sweep that runs out of heap or of time throws, and the part is then not measured. */
    private static Size at(int tasks, int heapLimit, RecordedFleet fleet, Path gcLog, Figures figures) {
        figures.progress(String.format(Locale.ROOT, "growing to %,d tasks", tasks));
        fleet.sweeper().heap(heapLimit).kill();
        fleet.growTo(tasks);
        Run first = fleet.sweep();
        Moments.await(Instant.now().plusSeconds(5)); // For the product's share of ECS's buckets to refill.
        Run warm = fleet.sweep();
        int heap = AFTER_COLLECTION
                .matcher(Directories.read(gcLog))
                .results()
                .mapToInt(found -> Integer.parseInt(found.group(1)))
                .max()
                .orElseThrow();
        figures.note(
                "%,d tasks, heap limit %d MB; ECS's limits alone need %.0f s", tasks, heapLimit, fleet.ecsSeconds(100));
        figures.note("  cold: %s", first);
        figures.note("  warm: %s", warm);
        figures.note(
                "  most heap left by a collection %d MB; peak resident %.0f MB",
                heap, Machine.peakMegabytes(fleet.sweeper().processes().get(0)));
        return new Size(tasks, first, warm, heap);
    }
}
