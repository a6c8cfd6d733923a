package io.leasewatch.core.sweep;

import io.leasewatch.core.check.CheckResult;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.text.Words;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Computes the metrics that the alarms watch. A sweep that could not look must never make an alarm clear. */
public final class Metrics {
    private Metrics() {}

    /**
     * Returns the metrics of a scheduled sweep that failed before it looked. They leave out the task counts, so the
     * alarms on those keep their state.
     */
    public static Map<String, Long> ofFailedSweep() {
        return Map.of("Sweeps", 0L, "Faults", 1L);
    }

    /** A wake-up sees only a few services, so it may raise an alarm and never clears one. */
    public static Map<String, Long> of(SweepResult swept) {
        CheckResult check = swept.check();
        if (check == null) {
            return Map.of();
        }
        Map<String, Long> metrics = new TreeMap<>();
        metrics.put("Actions", actions(swept));
        metrics.put("AtRiskTasks", (long) swept.atRiskTasks());
        metrics.values().removeIf(count -> count == 0);
        if (check.full()) {
            metrics.put("AtRiskTasks", (long) swept.atRiskTasks());
            metrics.put("Sweeps", completed(check) ? 1L : 0L);
            metrics.put(
                    "StaleTasks", check.watchedTasks().filter(JudgedTask::stale).count());
            metrics.put(
                    "Unknowns",
                    unknownTasks(check) + check.gaps().size() + swept.errors().size());
            metrics.put("Faults", (long) faults(swept).size());
        }
        return metrics;
    }

    /** Counts the services in which a remedy was issued, or may have been. */
    public static long actions(SweepResult swept) {
        return swept.acted().values().stream()
                .filter(claim -> claim.calls().stream()
                        .anyMatch(call -> !call.is(Outcome.Status.NEVER_STARTED)
                                && !(claim.action().replacesTasks() && call.is(Outcome.Status.FAILED))))
                .count();
    }

    /**
     * Returns a line for each thing that this sweep could not read, store, do or deliver. A standing gap in one task's
     * set-up, such as a mistyped path, is not a fault: it would keep the alarm on for good, and hide the next one.
     */
    public static List<String> faults(SweepResult swept) {
        CheckResult check = swept.check();
        Set<String> faults = new LinkedHashSet<>(swept.errors());
        if (check != null) {
            check.gaps().forEach(gap -> faults.add(gap.cluster() + ": " + gap.detail()));
            if (check.observation().unfinished() && check.gaps().isEmpty()) {
                faults.add("time ran out before every source was asked; raise SweepTimeout or SweepMemory");
            }
            check.observation().answers().forEach((question, answer) -> {
                // Without the right to look up leases, no dead one can be seen in any task.
                if (answer instanceof Answer.Unreachable unreachable
                        && (!unreachable.setUpGap() || question instanceof Question.OfLease)) {
                    faults.add("a source could not be read: " + unreachable.why());
                }
            });
            check.tasks().forEach(task -> {
                if (task.observed().receiptStatus() instanceof ReceiptStatus.Unread unread) {
                    faults.add("a receipt could not be read: " + unread.why());
                }
            });
        }
        swept.acted()
                .forEach((service, claim) -> claim.calls().stream()
                        .filter(call -> !call.is(Outcome.Status.DELIVERED) && !call.is(Outcome.Status.PENDING))
                        .forEach(call ->
                                faults.add(service + ": the " + Words.of(claim.action()) + " " + call.outcome())));
        return List.copyOf(faults);
    }

    private static boolean completed(CheckResult check) {
        List<ObservedService> services = check.observation().services();
        boolean readNothing = !check.observation().gaps().isEmpty()
                && services.stream().allMatch(service -> service.tasks().isEmpty());
        return !check.observation().unfinished() && !readNothing;
    }

    private static long unknownTasks(CheckResult check) {
        return check.watchedTasks()
                .filter(task -> !task.awaitsReceipt(check.at())
                        && task.findings().stream().anyMatch(finding -> !finding.stale()))
                .count();
    }
}
