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
 * The monthly bill of a stack at its defaults. Each task has the hook, a lease and a KV v2 secret; each service of 20 has
 * a secret of its own, which changes weekly and has it restarted. Each kind of work is run, metered, and multiplied.
 */
final class Bill {
    private static final double HOURS = 730;
    private static final double MINUTES = HOURS * 60;
    private static final double WEEKS = HOURS / 24 / 7;
    private static final int TARGET_TASKS = 1_000;
    private static final String TICK = "{\"Records\":[{}]}";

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
    private final Map<String, Double> lines = new LinkedHashMap<>();

    private Bill(Sandbox sandbox) {
        this.sandbox = sandbox;
        fleet = new RecordedFleet(sandbox, RecordedFleet.Also.TOKEN_AND_KV, Map.of());
        stack = fleet.stack();
        meter = new Meter(stack, fleet.table());
    }

    static void measure(Sandbox sandbox, Figures figures) {
        var bill = new Bill(sandbox);
        for (int tasks : List.of(100, TARGET_TASKS, 10_000)) {
            figures.progress(String.format(Locale.ROOT, "metering %,d tasks", tasks));
            bill.fleet.growTo(tasks);
            bill.lines.clear();
            bill.meterWork();
            double monitoring = bill.addStandingCharges();
            double total = bill.lines.values().stream()
                    .mapToDouble(Double::doubleValue)
                    .sum();
            figures.note(
                    "%,d tasks: $%.2f a month, of which $%.2f is within CloudWatch's free tier if the account has that to spare",
                    tasks, total, monitoring);
            bill.lines.forEach((what, dollars) -> figures.note("  %6.2f  %s", dollars, what));
            if (tasks == TARGET_TASKS) {
                figures.atMost("the bill for 1,000 tasks", total, 10, "dollars");
            }
        }
    }

    private void meterWork() {
        boolean large = fleet.size() > TARGET_TASKS;
        stack.functions().forEach(LambdaFunction::kill);
        List<Task> tasks = fleet.services().stream()
                .limit(3)
                .flatMap(service -> service.tasks().stream())
                .toList();
        Meter.Cost cold = meter.each(1, run -> {
            fleet.sweep();
            beatForAMinute();
            receive(tasks.get(0));
        });
        IntStream.range(0, large ? 0 : 3).forEach(warmUp -> fleet.sweep());
        add("sweeps", MINUTES, meter.each(large ? 1 : 4, run -> {
            Moments.await(
                    Instant.now().plusMillis(large ? 5_000 : 2_000)); // The product's share of ECS's buckets refills.
            fleet.sweep();
        }));
        IntStream.range(0, large ? 1 : 5).forEach(warmUp -> beatForAMinute());
        // Each of five ticks is received and deleted.
        add(
                "minutes of pulse",
                MINUTES,
                meter.each(large ? 2 : 5, run -> beatForAMinute()).withSqsRequests(2 * 5));
        tasks.subList(0, 30).forEach(this::receive);
        // The task's own send is the one more. A new task reports twice as it starts.
        add(
                "receipts",
                fleet.size() * (HOURS + 2 * WEEKS),
                meter.each(30, run -> receive(tasks.get(30 + run))).withSqsRequests(1));
        long history = fleet.table().storedBytes("history#");
        add(
                "restarts",
                fleet.services().size() * WEEKS,
                meter.each(
                        1, run -> restart(fleet.services().get(fleet.services().size() - 1))));
        add("cold starts of all three functions", HOURS / INSTANCE_HOURS, cold);

        double historyBytes = (fleet.table().storedBytes("history#") - history)
                * (double) fleet.services().size()
                * 400
                / 7;
        double gigabytes =
                (fleet.table().storedBytes("") * (1 + 45 / 7.0) + historyBytes) / 1e9; // A receipt is kept for 45 days.
        lines.put(
                String.format(Locale.ROOT, "%.3f GB in the table, with point-in-time recovery; its KMS key", gigabytes),
                gigabytes * (Prices.TABLE_GB_MONTH + Prices.RECOVERY_GB_MONTH) + KEY_REQUESTS * Prices.KMS_REQUEST);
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
        lines.put(
                String.format(
                        Locale.ROOT,
                        "%,.0f %s, %.3f s each: Lambda %.2f, reads %.2f, writes %.2f, SQS %.2f, logs and events %.2f",
                        count,
                        what,
                        one.billedSeconds(),
                        all.lambda(),
                        all.reads(),
                        all.writes(),
                        all.sqs(),
                        all.logsAndEvents()),
                all.total());
    }

    private void beatForAMinute() {
        stack.schedule("PulseFunction").fire();
        IntStream.range(0, 5).forEach(tick -> stack.function("PulseFunction").invoke(TICK));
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
        fleet.writeKv(service.tasks().get(0).definition().family());
        stack.function("PulseFunction").invoke(TICK);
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
