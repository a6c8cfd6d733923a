package io.leasewatch.cli.report;

import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Says in a few words what happens to a task next. */
final class NextStep {
    private NextStep() {}

    static String of(TaskReport task, Instant now) {
        TaskReport.PlanReport plan = task.plan();
        if (!task.optedIn()) {
            return "none (not opted in)";
        }
        if (heldByObserveMode(plan)) {
            return notDone(plan) + ": observe mode";
        }
        if (plan.heldBy() == null) {
            return plan.action();
        }
        return plan.action() + ", held by " + plan.heldBy()
                + (plan.until() == null ? "" : " for " + Times.format(Duration.between(now, plan.until())));
    }

    /** The same with the whole reason for a hold. */
    static String why(TaskReport task, Instant now) {
        return task.plan().why() == null
                ? of(task, now)
                : notDone(task.plan()) + ": " + task.plan().why();
    }

    /** Says which stacks only observe, if any does. */
    static Optional<String> observing(Report report) {
        Names names = Names.in(report);
        List<Place> observers = names.places().stream()
                .filter(place -> "observe".equals(place.mode()))
                .toList();
        return observers.isEmpty() && report.tasks().stream().noneMatch(task -> heldByObserveMode(task.plan()))
                ? Optional.empty()
                : Optional.of("Observe mode" + (names.places().size() > 1 ? " in " + new Names(observers).read() : "")
                        + ": nothing is restarted or reloaded. To let the stack act, deploy it with Mode=enforce.");
    }

    static boolean heldByObserveMode(TaskReport.PlanReport plan) {
        return Hold.isObserveMode(plan.heldBy(), plan.why());
    }

    static String notDone(TaskReport.PlanReport plan) {
        return plan.action().equals("signal") || plan.action().equals("script") ? "not reloaded" : "not restarted";
    }
}
