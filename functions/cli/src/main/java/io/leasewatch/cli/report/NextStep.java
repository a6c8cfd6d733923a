package io.leasewatch.cli.report;

import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.scan.Place;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Says in a few words what happens to a task next. */
final class NextStep {
    /** The safety rules whose holds never end by themselves, and that no command of ours lifts. */
    private static final Set<String> CANNOT_RESTART = Set.of("unsupported", "floating-image");

    private static final Map<String, String> WAITS = Map.ofEntries(
            Map.entry("paused", "paused"),
            Map.entry("bad-config", "its labels are wrong"),
            Map.entry("not-due", "not needed"),
            Map.entry("awaiting-sync", "its injected copy is still old"),
            Map.entry("awaiting-render", "waiting for the Agent"),
            Map.entry("no-route", "no command can reach it"),
            Map.entry("reload-failed", "the last reload failed"),
            Map.entry("in-progress", "the last action is under way"),
            Map.entry("halted", "this change did harm"),
            Map.entry("breaker", "three attempts failed"),
            Map.entry("max-restarts", "at its limit of restarts"),
            Map.entry("source-unavailable", "a new task might not start"),
            Map.entry("deploying", "it is being deployed"),
            Map.entry("image-missing", "its image is gone"),
            Map.entry("image-unchecked", "waiting for ECR"),
            Map.entry("protected", "a task is protected"),
            Map.entry("starting", "it is still starting"),
            Map.entry("window", "outside its window"),
            Map.entry("health-floor", "too few tasks would be healthy"),
            Map.entry("canary", "waiting for an earlier wave"),
            Map.entry("group", "waiting for its group"),
            Map.entry("budget", "waiting for other restarts"),
            Map.entry("settling", "waiting for more changes"));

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
        if (CANNOT_RESTART.contains(plan.heldBy())) {
            return "leasewatch can't restart it; restart it yourself";
        }
        Instant until = plan.until();
        return notDone(plan) + ": " + WAITS.getOrDefault(plan.heldBy(), "the rule " + plan.heldBy() + " applies")
                + (until == null ? "" : " until " + clock(until, now));
    }

    private static String clock(Instant time, Instant now) {
        boolean soon = Duration.between(now, time).abs().toHours() < 12;
        return DateTimeFormatter.ofPattern(soon ? "HH:mm 'UTC'" : "yyyy-MM-dd HH:mm 'UTC'")
                .withZone(ZoneOffset.UTC)
                .format(time);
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
        return plan.observeMode();
    }

    static String notDone(TaskReport.PlanReport plan) {
        return plan.action().matches("signal|script|http") ? "not reloaded" : "not restarted";
    }
}
