package io.leasewatch.e2e.bench;

import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.ecs.Task;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a reporter with 10 files and nothing to do costs: its CPU, with its children's, and its reads of the orders table. */
final class IdleReporter {
    private static final Duration SETTLING = Duration.ofSeconds(100);
    private static final Duration WATCH = Duration.ofMinutes(3);
    private static final double TICKS_A_SECOND = 100;
    private static final double HALF_A_READ_UNIT = Prices.READ_UNIT / 2;

    private IdleReporter() {}

    static void measure(Sandbox sandbox, Figures figures) {
        var ours = new Deployed(sandbox, Build.current(), Watchdog.ENFORCE);
        String kv = sandbox.vault().engines().putKv2("idle", Map.of("PW", "one"));
        // A sweep has a service's only task poll every 3 s. With 20 tasks or more, each keeps the pace that it starts
        // with.
        Task alone = start(ours, "alone", kv, true);
        ours.start(1);
        Task oneOfMany = start(ours, "one-of-many", kv, false);
        Task other = figures.other()
                .map(build -> {
                    var images = sandbox.ecs().images();
                    images.register(
                            "leasewatch-hook",
                            images.pull("leasewatch-hook")
                                    .withFile(
                                            "/usr/local/bin/leasewatch-hook",
                                            build.root().resolve("infra/hook/leasewatch-hook")));
                    return start(ours, "other", kv, false);
                })
                .orElse(null);
        List<Task> tasks = Stream.concat(Stream.of(alone, oneOfMany), Stream.ofNullable(other))
                .toList();

        figures.progress("watching for 5 minutes");
        Moments.await(Instant.now().plus(SETTLING));
        Instant from = Instant.now();
        List<Double> before = tasks.stream().map(IdleReporter::cpuSeconds).toList();
        Moments.await(from.plus(WATCH));
        double[] percent = new double[tasks.size()];
        Arrays.setAll(percent, i -> 100 * (cpuSeconds(tasks.get(i)) - before.get(i)) / WATCH.toSeconds());

        figures.note("a service's only task: %.3f%% of a core, %d reads", percent[0], reads(sandbox, alone, from));
        figures.note("one task of 20: %.3f%% of a core, %d reads", percent[1], reads(sandbox, oneOfMany, from));
        if (other != null) {
            figures.note("other build: %.3f%% of a core", percent[2]);
            figures.atMost(
                    "the busier one, over the other build",
                    Math.max(percent[0], percent[1]) - percent[2],
                    0.2,
                    "% of a core");
        }
        double aMonth = reads(sandbox, oneOfMany, from) * (730.0 * 3600 / WATCH.toSeconds());
        figures.atMost(
                "polling, a month, for 1,000 tasks in 50 services", 1000 * aMonth * HALF_A_READ_UNIT, 3.5, "dollars");
    }

    /** A task that has not opted in is never told to poll faster. */
    private static Task start(Deployed ours, String name, String kv, boolean optedIn) {
        AppTask task = ours.hooked(name)
                .takesOrders(ours.stack())
                .template("kv2", "/secrets/kv2.env")
                .env(AppTask.AGENT, "KV2_PATH", kv);
        for (int i = 1; i < 10; i++) {
            task.templateText("file " + i, "/secrets/" + i);
        }
        if (optedIn) {
            task.label("leasewatch.change-mode", "signal").label("leasewatch.secret.kv.file", "/secrets/kv2.env");
        }
        return ours.cluster().service(name, task.register()).start().tasks().get(0);
    }

    private static int reads(Sandbox sandbox, Task task, Instant from) {
        return sandbox.aws()
                .calls()
                .by(task.caller())
                .to("dynamodb:GetItem")
                .since(from)
                .count();
    }

    /** Linux adds the time of a child that has ended to its parent's, in the two fields after the parent's own two. */
    private static double cpuSeconds(Task task) {
        ProcessHandle reporter = task.container(AppTask.REPORTER).process().orElseThrow();
        return Stream.concat(Stream.of(reporter), reporter.descendants())
                        .map(process -> Directories.read(Path.of("/proc/" + process.pid() + "/stat")))
                        .flatMap(stat -> Stream.of(stat.substring(stat.lastIndexOf(')') + 1)
                                        .split(" "))
                                .skip(12)
                                .limit(4))
                        .mapToLong(Long::parseLong)
                        .sum()
                / TICKS_A_SECOND;
    }
}
