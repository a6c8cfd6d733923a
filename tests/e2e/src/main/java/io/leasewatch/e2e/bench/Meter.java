package io.leasewatch.e2e.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.lambda.Invocation;
import io.leasewatch.sandbox.lambda.LambdaFunction;
import io.leasewatch.sandbox.stack.Stack;
import io.leasewatch.sandbox.vault.AuditLog;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Prices what a stack does while some work runs, from its counted calls and measured durations. */
final class Meter {
    /** Lambda gives a function one vCPU at this size, and a share of one below it. */
    private static final double MEGABYTES_A_CPU = 1769;

    /** Lambda's START, END and REPORT lines. */
    private static final int PLATFORM_LOG_BYTES = 350;

    private record Reading(int invocations, double cpu, int logBytes) {
        static Reading of(LambdaFunction function) {
            return new Reading(
                    function.invocations().size(),
                    Machine.cpuSeconds(function.processes().stream()),
                    function.logs().length());
        }
    }

    /**
     * In dollars, by what is billed.
     *
     * @param vaultLog what CloudWatch Logs takes for the entries that the work adds to Vault's audit log
     */
    record Cost(
            double lambda,
            double reads,
            double writes,
            double sqs,
            double logsAndEvents,
            double vaultLog,
            double billedSeconds) {
        double total() {
            return lambda + reads + writes + sqs + logsAndEvents + vaultLog;
        }

        Cost times(double count) {
            return new Cost(
                    lambda * count,
                    reads * count,
                    writes * count,
                    sqs * count,
                    logsAndEvents * count,
                    vaultLog * count,
                    billedSeconds * count);
        }

        Cost withSqsRequests(int more) {
            return new Cost(
                    lambda, reads, writes, sqs + more * Prices.SQS_REQUEST, logsAndEvents, vaultLog, billedSeconds);
        }
    }

    private final Stack stack;
    private final MemoryTable table;
    private final AuditLog vaultLog;

    Meter(Stack stack, MemoryTable table, AuditLog vaultLog) {
        this.vaultLog = vaultLog;
        this.stack = stack;
        this.table = table;
    }

    /** The mean of several runs. A function is billed its wall time, or the time that its share of a CPU would need if that is longer. */
    Cost each(int runs, IntConsumer work) {
        Map<String, JsonNode> functions = stack.ofType("AWS::Lambda::Function");
        Map<String, Reading> before =
                functions.keySet().stream().collect(Collectors.toMap(id -> id, id -> Reading.of(stack.function(id))));
        double reads = table.readUnits();
        double writes = table.writeUnits();
        int events = stack.events().size();
        long logged = vaultLog.size();
        Instant start = Instant.now();
        IntStream.range(0, runs).forEach(work);

        double lambda = 0;
        double logBytes = 0;
        double billed = 0;
        for (var entry : before.entrySet()) {
            Reading was = entry.getValue();
            LambdaFunction function = stack.function(entry.getKey());
            Reading now = Reading.of(function);
            double megabytes = Objects.requireNonNull(functions.get(entry.getKey()))
                    .path("MemorySize")
                    .asInt();
            List<Invocation> invocations = function.invocations().subList(was.invocations(), now.invocations());
            if (!invocations.isEmpty()) {
                invocations.forEach(Invocation::json); // It throws if one failed.
                double wall = invocations.stream()
                        .mapToDouble(each -> Samples.seconds(each.init().plus(each.duration())))
                        .sum();
                double seconds = Math.max(wall, (now.cpu() - was.cpu()) * MEGABYTES_A_CPU / megabytes);
                billed += seconds;
                lambda += invocations.size() * Prices.LAMBDA_REQUEST
                        + seconds * megabytes / 1024 * Prices.LAMBDA_ARM_GB_SECOND;
                logBytes += now.logBytes() - was.logBytes() + invocations.size() * PLATFORM_LOG_BYTES;
            }
        }
        // A trigger's receive is one of its standing polls, cut short, so it is counted; an empty one is not counted
        // twice.
        int sqs = stack.calls()
                .to("sqs")
                .since(start)
                .where(call -> !call.name().equals("sqs:ReceiveMessage") || call.replyBytes() > 100)
                .count();
        return new Cost(
                        lambda,
                        (table.readUnits() - reads) * Prices.READ_UNIT,
                        (table.writeUnits() - writes) * Prices.WRITE_UNIT,
                        sqs * Prices.SQS_REQUEST,
                        logBytes / 1e9 * Prices.LOG_GB + (stack.events().size() - events) * Prices.EVENT,
                        (vaultLog.size() - logged) / 1e9 * Prices.LOG_GB,
                        billed)
                .times(1.0 / runs);
    }
}
