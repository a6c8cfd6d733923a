package io.leasewatch.e2e.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.aws.Call;
import io.leasewatch.sandbox.lambda.LambdaFunction;
import io.leasewatch.sandbox.vault.AuditLog;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What 10,000 tasks in 500 services cost Vault and ECS, in calls and in bytes of Vault's audit log. Each task has a lease
 * and a token, and each service a role. Nothing here is timed.
 */
final class Load {
    private static final int TASKS = 10_000;
    private static final int SERVICES = TASKS / RecordedFleet.TASKS_A_SERVICE;

    /** The log's bytes in one minute: of the sweep, with the pulse's too, and those on a device that elides lists. */
    private record Bytes(long sweep, long withPulse, long elided) {}

    private final Sandbox sandbox;
    private final Figures figures;
    private final Build build;
    private final RecordedFleet fleet;

    private Load(Sandbox sandbox, Figures figures, Build build) {
        this.sandbox = sandbox;
        this.figures = figures;
        this.build = build;
        Map<String, String> parameters = new HashMap<>(ShippedLog.PARAMETERS);
        parameters.put("SweepTimeout", "900");
        fleet = new RecordedFleet(sandbox, build, RecordedFleet.Also.TOKEN, parameters);
    }

    static void measure(Sandbox sandbox, Figures figures) {
        var before = figures.other().map(other -> {
            try (Sandbox own = new Sandbox()) {
                return new Load(own, figures, other).run();
            }
        });
        Bytes now = new Load(sandbox, figures, Build.current()).run();
        before.ifPresent(other -> {
            figures.note(
                    "the other build writes %.1f times as much; %.1f times with elide_list_responses, and %.1f times with no pulse",
                    (double) other.withPulse() / now.withPulse(),
                    (double) other.elided() / now.elided(),
                    (double) other.sweep() / now.sweep());
        });
    }

    private Bytes run() {
        figures.progress("issuing 10,000 tokens and leases for " + build);
        fleet.growTo(TASKS);
        steadyMinute("without policy-list.hcl", 11_500, () -> {});
        fleet.allowListing();
        steadyMinute("with policy-list.hcl", 2_000, () -> {});
        Bytes bytes = steadyMinute("with policy-list.hcl and Vault's log", 2_000, fleet.log()::ship);
        figures.atMost(build, "what we add to Vault's log each minute, with both", bytes.withPulse() / 1e6, 6.8, "MB");
        coldAudit();
        return bytes;
    }

    /** What is due in a sweep depends on the time since the last one, so they are a real minute apart. */
    private Bytes steadyMinute(String rule, int mostCalls, Runnable shipLog) {
        fleet.sweep();
        fleet.beatForAMinute();
        Instant last = Instant.now();
        fleet.sweep();
        try (AuditLog log = sandbox.vault().countRequests();
                AuditLog elided = sandbox.vault().countRequests(Map.of("elide_list_responses", "true"))) {
            Moments.await(last.plus(Duration.ofMinutes(1)));
            shipLog.run();
            long start = log.size();
            long elidedStart = elided.size();
            Run run = fleet.sweep();
            long ofSweep = log.size() - start;
            List<AuditLog.Entry> calls = ours(log);
            shipLog.run();
            fleet.beatForAMinute();
            var bytes = new Bytes(ofSweep, log.size() - start, elided.size() - elidedStart);

            figures.note(
                    "%s, %s, %.0f s after the last sweep:",
                    build, rule, Samples.between(last, run.invocation().at()));
            figures.note(
                    "  Vault: %s, and %,d in a minute of the pulse",
                    byKind(calls), ours(log).size() - calls.size());
            figures.note("  AWS: %s", run.calls().counts());
            figures.note(
                    "  Vault's audit log: %.1f MB a minute, of which the sweep %.1f MB; %.1f MB with elide_list_responses",
                    bytes.withPulse() / 1e6, bytes.sweep() / 1e6, bytes.elided() / 1e6);
            figures.atMost(build, "calls to Vault in a steady sweep, " + rule, calls.size(), mostCalls, "");
            figures.atMost(
                    build,
                    "writes besides the lock and the sweep's own record",
                    run.calls().to("dynamodb").where(Load::writesState).count(),
                    0,
                    "");
            return bytes;
        }
    }

    /** The fewest reads are a list and a description of each page of tasks, the services in tens, and each definition. */
    private void coldAudit() {
        fleet.reportUnknownLeases();
        fleet.refillBuckets();
        LambdaFunction audit = fleet.stack().function("AuditFunction").timeout(Duration.ofMinutes(15));
        Run run = Run.of(fleet.stack(), audit, () -> audit.invoke("{}"));
        JsonNode summary = run.invocation().json().path("summary");
        if (summary.path("stale").asInt() != TASKS) {
            throw new IllegalStateException("An audit of " + TASKS + " stale tasks gave " + summary);
        }
        int fewest = 2 * TASKS / 100 + SERVICES / 10 + SERVICES;
        figures.note(
                "%s, a cold audit with every task stale: %s",
                build, run.calls().to("ecs").counts());
        figures.atMost(
                build,
                "calls to ECS over the fewest, " + fewest,
                (double) run.calls().to("ecs").count() / fewest,
                1.25,
                "times");
    }

    private static List<AuditLog.Entry> ours(AuditLog log) {
        return log.requests().stream()
                .filter(entry -> !entry.path().matches("sys/(audit.*|mounts)"))
                .toList();
    }

    private static Map<String, Long> byKind(List<AuditLog.Entry> calls) {
        return calls.stream()
                .collect(Collectors.groupingBy(
                        call -> call.operation() + " " + call.path().replaceFirst("app-\\d+/?$", "ROLE"),
                        TreeMap::new,
                        Collectors.counting()));
    }

    private static boolean writesState(Call call) {
        return !Set.of("Query", "BatchGetItem").contains(call.request().action())
                && !Set.of("lock", "memory", "day")
                        .contains(
                                call.request().input().findPath("pk").path("S").asText());
    }
}
