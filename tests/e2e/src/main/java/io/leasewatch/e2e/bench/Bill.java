package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.lambda.LambdaFunction;
import io.leasewatch.sandbox.stack.Stack;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The monthly bill of a stack at its defaults. Each task has a lease and a KV v2 secret, known by Vault's log or by the
 * hook; each service of 20 has a secret of its own, which changes weekly and has it restarted. Each kind of work is run,
 * metered, and multiplied.
 */
final class Bill {
    private static final double HOURS = 730;
    private static final double MINUTES = HOURS * 60;
    private static final double WEEKS = HOURS / 24 / 7;

    /** In dollars, by the number of tasks with the hook, where Vault's log is not in CloudWatch. */
    private static final Map<Integer, Integer> TARGETS = Map.of(1_000, 11, 10_000, 40);

    /** For 1,000 tasks that are set up as Getting started says. */
    private static final int LOGGED_TARGET = 30;

    /** How often an Agent reads a KV secret by default, and how often the CloudWatch agent ships a file's new lines. */
    private static final double KV_POLL_SECONDS = 270;

    private static final double SHIPPING_SECONDS = 5;

    /** With a prompt log and no right to list, a warm function looks up each lease this often. */
    private static final double LOGGED_ROTATION_MINUTES = 10;

    /** The log function notes the newest entry's time up to this often. */
    private static final int HEARTBEATS_A_MINUTE = 8;

    /** A warm function looks up every lease and token, and reads every receipt, this often. */
    private static final double ROTATION_MINUTES = 30;

    /** Lambda keeps up to five long polls of 20 s open on each queue. */
    private static final int POLLS_A_MINUTE = 5 * 3;

    /** Lambda replaces an instance every few hours, however busy it is. */
    private static final double INSTANCE_HOURS = 2;

    /** DynamoDB asks KMS for the table's key every five minutes for each caller. */
    private static final double KEY_REQUESTS = 3 * MINUTES / 5;

    /** A resource of another type has a price that this does not know. */
    private static final Pattern PRICED_OR_FREE = Pattern.compile(
            "AWS::(Lambda|IAM|SQS|SNS|Events|Logs)::.*|AWS::DynamoDB::Table|AWS::CloudWatch::(Alarm|Dashboard)");

    private final Sandbox sandbox;
    private final RecordedFleet fleet;
    private final Stack stack;
    private final Meter meter;
    private final Build build;
    private final Map<String, Double> lines = new LinkedHashMap<>();

    private final boolean logged;
    private double vaultLog;

    Bill(Sandbox sandbox, Build build, boolean logged) {
        this.logged = logged;
        this.build = build;
        this.sandbox = sandbox;
        fleet = logged
                ? new RecordedFleet(sandbox, build, RecordedFleet.Also.LOGGED, ShippedLog.PARAMETERS)
                : new RecordedFleet(sandbox, build, RecordedFleet.Also.TOKEN_AND_KV, Map.of());
        stack = fleet.stack();
        meter = new Meter(stack, fleet.table(), sandbox.vault().countRequests());
        shipLog();
    }

    static void measure(Sandbox sandbox, Figures figures) {
        for (Build build : figures.builds()) {
            try (Sandbox own = new Sandbox()) {
                new Bill(own, build, true).print(figures, "as Getting started says");
            }
            try (Sandbox own = new Sandbox()) {
                new Bill(own, build, false).print(figures, "with the hook");
            }
        }
        var bill = new Bill(sandbox, Build.current(), false);
        bill.fleet.allowListing();
        bill.print(figures, "with the hook and policy-list.hcl");
    }

    void print(Figures figures, String rule) {
        for (int tasks : logged ? List.of(1_000) : List.of(100, 1_000, 10_000)) {
            String shape = String.format(Locale.ROOT, "%,d tasks, %s", tasks, rule);
            figures.progress("metering " + shape);
            fleet.growTo(tasks);
            lines.clear();
            vaultLog = 0;
            meterWork();
            double monitoring = addStandingCharges();
            double total =
                    lines.values().stream().mapToDouble(Double::doubleValue).sum();
            figures.note(
                    "%s, %s: $%.2f a month, of which $%.2f is within CloudWatch's free tier if the account has that to spare",
                    build, shape, total, monitoring);
            lines.forEach((what, dollars) -> figures.note("  %6.2f  %s", dollars, what));
            figures.note("  $%.2f of that is for our entries in Vault's log, if it goes to CloudWatch Logs", vaultLog);
            Integer target = TARGETS.get(tasks);
            if (logged) {
                figures.atMost(build, "the bill for " + shape, total, LOGGED_TARGET, "dollars");
            } else if (target != null) {
                figures.atMost(
                        build, "the bill for " + shape + ", less Vault's log", total - vaultLog, target, "dollars");
            }
        }
    }

    private void meterWork() {
        boolean large = fleet.size() > 1_000;
        stack.functions().forEach(LambdaFunction::kill);
        List<Task> tasks = fleet.services().stream()
                .limit(3)
                .flatMap(service -> service.tasks().stream())
                .toList();
        shipLog();
        Meter.Cost coldSweep = meter.each(1, run -> fleet.sweep());
        Meter.Cost coldOthers = meter.each(1, run -> {
            fleet.beatForAMinute();
            if (!logged) {
                receive(tasks.get(0));
            }
        });
        // Notes of changes are read for a minute, and those that the last size left would be counted as steady.
        fleet.table().remove("receipt-change");
        // Sweeps here are seconds apart, so little falls due in them. A cold sweep is an upper bound for a whole
        // rotation.
        double rotations = MINUTES / (logged && build.isCurrent() ? LOGGED_ROTATION_MINUTES : ROTATION_MINUTES);
        IntStream.range(0, large ? 0 : 3).forEach(warmUp -> fleet.sweep());
        shipLog();
        add("steady sweeps", MINUTES - rotations, meter.each(large ? 2 : 4, run -> {
            Moments.await(
                    Instant.now().plusMillis(large ? 5_000 : 2_000)); // The product's share of ECS's buckets refills.
            fleet.sweep();
        }));
        add("sweeps that look up and read everything", rotations, coldSweep);
        shipLog();
        IntStream.range(0, large ? 1 : 5).forEach(warmUp -> fleet.beatForAMinute());
        // Each of five ticks is received and deleted.
        add(
                "minutes of pulse",
                MINUTES,
                meter.each(large ? 2 : 5, run -> fleet.beatForAMinute()).withSqsRequests(2 * 5));
        if (logged) {
            meterLog(coldSweep);
        } else {
            meterReceipts(tasks);
        }

        long history = fleet.table().storedBytes("history#");
        add(
                "restarts",
                fleet.services().size() * WEEKS,
                meter.each(
                        1, run -> restart(fleet.services().get(fleet.services().size() - 1))));
        add("cold starts of the sweep", HOURS / INSTANCE_HOURS, coldSweep);
        add("cold starts of the other two functions", HOURS / INSTANCE_HOURS, coldOthers);

        double historyBytes = (fleet.table().storedBytes("history#") - history)
                * (double) fleet.services().size()
                * 400
                / 7;
        double gigabytes = (fleet.table().storedBytes("") * (1 + (logged ? 400 : 45) / 7.0) + historyBytes)
                / 1e9; // A receipt is kept for 45 days, and a task's reads for 400.
        lines.put(
                String.format(Locale.ROOT, "%.3f GB in the table, with point-in-time recovery; its KMS key", gigabytes),
                gigabytes * (Prices.TABLE_GB_MONTH + Prices.RECOVERY_GB_MONTH) + KEY_REQUESTS * Prices.KMS_REQUEST);
    }

    private void meterReceipts(List<Task> tasks) {
        tasks.subList(0, 30).forEach(this::receive);
        // The task's own send is the one more.
        add(
                "hourly receipts",
                fleet.size() * HOURS,
                meter.each(30, run -> receive(tasks.get(30 + run))).withSqsRequests(1));
        // A new task reports twice as it starts.
        tasks.subList(0, 10).forEach(task -> fleet.table().remove("receipt#" + task.id()));
        add(
                "receipts with a change",
                fleet.size() * 2 * WEEKS,
                meter.each(10, run -> receive(tasks.get(run))).withSqsRequests(1));
    }

    private void meterLog(Meter.Cost fullSweep) {
        int batch = (int) Math.ceil(fleet.size() * SHIPPING_SECONDS / KV_POLL_SECONDS);
        List<String> reads = fleet.pollKv();
        // The function remembers for an hour what it has stored.
        stack.function("VaultLogFunction").kill();
        add(
                "rounds of Agents' reads at a cold log function",
                HOURS,
                meter.each(1, run -> fleet.log().deliver(reads, batch)));
        add(
                "rounds of Agents' reads at a warm one",
                HOURS * (3600 / KV_POLL_SECONDS - 1),
                meter.each(2, run -> fleet.log().deliver(reads, batch)));
        if (build.isCurrent()) {
            lines.put(
                    "notes of the newest entry's time",
                    MINUTES * HEARTBEATS_A_MINUTE * (Prices.READ_UNIT + Prices.WRITE_UNIT));
            add(
                    "sweeps after a revocation, two a week for each service",
                    2 * fleet.services().size() * WEEKS,
                    fullSweep);
        }
    }

    private void shipLog() {
        if (logged) {
            fleet.log().ship();
        }
    }

    /** Returns the part that is CloudWatch's metrics, alarms and dashboards. */
    private double addStandingCharges() {
        stack.types().stream()
                .filter(PRICED_OR_FREE.asMatchPredicate().negate())
                .findFirst()
                .ifPresent(type -> {
                    throw new IllegalStateException("The template creates " + type + ". Give it a price in the bill.");
                });
        int triggers = stack.ofType("AWS::Lambda::EventSourceMapping").size();
        lines.put(
                triggers + " triggers polling their queues", triggers * POLLS_A_MINUTE * MINUTES * Prices.SQS_REQUEST);
        long metrics = stack.logs()
                .lines()
                .filter(line -> line.contains("CloudWatchMetrics"))
                .flatMap(line -> Json.parse(line).findPath("Metrics").findValuesAsText("Name").stream())
                .distinct()
                .count();
        int alarms = stack.ofType("AWS::CloudWatch::Alarm").size();
        int dashboards = stack.ofType("AWS::CloudWatch::Dashboard").size();
        Map<String, Double> monitoring = new TreeMap<>(Map.of(
                "custom metrics: " + metrics, metrics * Prices.METRIC_MONTH,
                "alarms: " + alarms, alarms * Prices.ALARM_MONTH,
                "dashboards: " + dashboards, dashboards * Prices.DASHBOARD_MONTH));
        lines.putAll(monitoring);
        return monitoring.values().stream().mapToDouble(Double::doubleValue).sum();
    }

    private void add(String what, double count, Meter.Cost one) {
        Meter.Cost all = one.times(count);
        vaultLog += all.vaultLog();
        lines.put(
                String.format(
                        Locale.ROOT,
                        "%,.0f %s, %.3f s each: Lambda %.2f, reads %.2f, writes %.2f, SQS %.2f, logs and events %.2f, Vault's log %.2f",
                        count,
                        what,
                        one.billedSeconds(),
                        all.lambda(),
                        all.reads(),
                        all.writes(),
                        all.sqs(),
                        all.logsAndEvents(),
                        all.vaultLog()),
                all.total());
    }

    /** One at a time, since hourly receipts seldom share a batch. */
    private void receive(Task task) {
        sandbox.aws()
                .call(
                        task.caller(),
                        "sqs:SendMessage",
                        Json.object(
                                "QueueUrl", stack.output("ReceiptQueueUrl"), "MessageBody", fleet.receipt(task, 2)));
        if (stack.trigger("ReceiptQueue").drain().size() != 1) {
            throw new IllegalStateException("A receipt was not delivered.");
        }
    }

    /** From the write to the finding's close, by wake-ups. */
    private void restart(Service service) {
        long closed = closedFindings();
        if (!logged && build.isCurrent()) {
            // These tasks are records, with no Agent whose render the restart could wait for.
            service.tag("leasewatch.await-render", "false");
        }
        fleet.writeKv(service.tasks().get(0).definition().family());
        shipLog();
        stack.function("PulseFunction").invoke(RecordedFleet.TICK);
        Wait.gently("a restart to be verified", Duration.ofMinutes(2), () -> {
            fleet.equipNewTasks();
            stack.trigger("WakeQueue").drain();
            return closedFindings() > closed;
        });
    }

    private long closedFindings() {
        return stack.events().stream()
                .filter(event -> event.detailType().equals("finding-closed"))
                .count();
    }
}
