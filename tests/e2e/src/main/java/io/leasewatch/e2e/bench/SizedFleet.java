package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.lambda.Invocation;
import io.leasewatch.sandbox.lambda.LambdaFunction;
import io.leasewatch.sandbox.stack.Stack;
import io.leasewatch.sandbox.vault.Auth;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The rows of {@link Sizes} that read a fleet. The large one differs from the other benchmarks' fleets: most of its
 * tasks are in one service, and a write makes all of those stale. Each function starts cold, unless its row says not.
 */
final class SizedFleet {
    private static final int TASKS_OF_THE_OTHERS = 1_000;
    private static final int TASKS_OF_THE_LARGEST = 2_000;
    private static final int ROUNDS_OF_READS = 3;
    private static final String PATH = "secret/data/app-0";

    private final Sandbox sandbox;
    private final Sizes sizes;
    private final RecordedFleet fleet;
    private final Stack stack;
    private final Map<String, String> environment = new HashMap<>();

    private SizedFleet(Sandbox sandbox, Sizes sizes, RecordedFleet.Also also, Map<String, String> parameters) {
        this.sandbox = sandbox;
        this.sizes = sizes;
        Map<String, String> all = new HashMap<>(parameters);
        all.putAll(Map.of("Mode", "observe", "EcsRateShare", "100", "SweepTimeout", "900"));
        fleet = new RecordedFleet(sandbox, Build.current(), also, all);
        fleet.allowListing();
        stack = fleet.stack();
        Auth auth = sandbox.vault().auth();
        environment.put("VAULT_ADDR", sandbox.vault().address());
        environment.put("VAULT_TOKEN", auth.token("operator", auth.watchdogPolicies(false)));
        environment.put("LEASEWATCH_STACK", stack.name());
    }

    static void measureWithHook(Sandbox sandbox, Sizes sizes, boolean large) {
        var sized = new SizedFleet(sandbox, sizes, RecordedFleet.Also.TOKEN_AND_KV, Map.of());
        sized.grow(large);
        sized.functions();
        sized.commands();
    }

    static void measureWithLog(Sandbox sandbox, Sizes sizes, boolean large) {
        var sized = new SizedFleet(sandbox, sizes, RecordedFleet.Also.LOGGED, ShippedLog.PARAMETERS);
        sized.fleet.log();
        Path log = sandbox.vault().countRequests().file();
        sized.grow(large);
        sized.log(log);
    }

    private void grow(boolean large) {
        fleet.growTo(large ? TASKS_OF_THE_OTHERS + RecordedFleet.TASKS_A_SERVICE : RecordedFleet.TASKS_A_SERVICE);
        if (large) {
            largest().scale(TASKS_OF_THE_LARGEST);
            largest().awaitSteady();
            fleet.equipNewTasks();
        }
    }

    private void functions() {
        sizes.add("sweep function", fleet.sweep().cpu());
        fleet.writeKv("app-0");
        sweepStale("sweep function, warm, after the write");
        invoke("pulse function", "PulseFunction", stack.schedule("PulseFunction")::fire);
        invoke(
                "audit function",
                "AuditFunction",
                () -> stack.function("AuditFunction").invoke("{}"));
        List<Object> records =
                largest().tasks().stream().limit(reporting()).map(this::message).toList();
        String batch = Json.object("Records", records).toString();
        invoke(
                "receive function",
                "ReceiveFunction",
                () -> stack.function("ReceiveFunction").invoke(batch));
    }

    /** How many tasks send a receipt that shows the new version. */
    private int reporting() {
        return Math.max(1, fleet.size() / 30);
    }

    private Object message(Task task) {
        var attributes = Map.of(
                "SenderId",
                task.caller().userId(),
                "SentTimestamp",
                "" + Instant.now().toEpochMilli());
        return Json.object("messageId", task.id(), "body", fleet.receipt(task, 2), "attributes", attributes);
    }

    /** With the table alone, a command does its own audit, and so all of the work is in its CPU time. */
    private void commands() {
        String local = " --table " + stack.output("TableName");
        time("audit" + local, (largest().desired() - reporting()) + " stale");
        time("audit --format html" + local, "service-0");
        time("explain service-0" + local, "service-0");
        time("holders " + PATH + local, "service-0");
        time("replace " + PATH + " --dry-run" + local, "service-0");
        time("sweep --dry-run", "service-0");
        time("history", "service-0");
        time("report" + local, "service-0");
        time("doctor", "ok");
        time("pause service-0 --for 1h", "service-0");
        time("controls", "service-0");
        time("resume service-0", "service-0");
        time("expedite service-0 --for 1h --reason test", "service-0");
        time("reset service-0", "service-0");
    }

    private void log(Path log) {
        List<String> reads = List.of();
        for (int round = 0; round < ROUNDS_OF_READS; round++) {
            reads = fleet.pollKv();
        }
        LambdaFunction function = stack.function("VaultLogFunction");
        function.kill();
        fleet.log().deliver(reads, 500);
        sizes.add("log function, a read by each task", Machine.cpuSeconds(function.processes().stream()));
        fleet.writeKv("app-0");
        fleet.log().ship();
        sweepStale("sweep function, by the log, after the write");

        Path export = log.resolveSibling("export.json");
        var events = Directories.read(log).lines().map(line -> Map.of("message", line));
        Directories.write(export, Json.object("events", events.toList()).toPrettyString());
        environment.putAll(Map.of("LOG", log.toString(), "EXPORT", export.toString()));
        time("audit --vault-log \"$LOG\"", largest().desired() + " stale");
        time("audit --vault-log \"$EXPORT\"", largest().desired() + " stale");
        time("backfill --vault-log \"$LOG\"", "exit 0");
    }

    private void sweepStale(String name) {
        Invocation sweep = invoke(name, "SweepFunction", stack.schedule("SweepFunction")::fire);
        if (sweep.json().path("stale").asInt() != largest().desired()) {
            throw new IllegalStateException(name + " gave " + sweep.payload());
        }
    }

    private Invocation invoke(String name, String function, Supplier<Invocation> invoke) {
        fleet.refillBuckets();
        Run run = Run.of(stack, stack.function(function), invoke);
        if (run.invocation().failed()) {
            throw new IllegalStateException(name + " gave " + run.invocation().payload());
        }
        sizes.add(name, run.cpu());
        return run.invocation();
    }

    private void time(String arguments, String expected) {
        fleet.refillBuckets();
        sizes.add(
                arguments.replaceFirst(" --table.*", ""),
                Timing.of(sandbox, "", "\"$CLI\" " + arguments, environment),
                expected);
    }

    private Service largest() {
        return fleet.services().get(0);
    }
}
