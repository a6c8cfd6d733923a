package io.leasewatch.cli.report;

import static io.leasewatch.cli.terminal.Style.DIM;
import static io.leasewatch.cli.terminal.Style.PLAIN;

import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.cli.terminal.Style;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.policy.Key;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells in full what tasks hold, why they are not fresh, and what happens next. */
public final class Explanation {
    private final Report report;
    private final Screen screen;

    public Explanation(Report report, Screen screen) {
        this.report = report;
        this.screen = screen;
    }

    /** @param everyTask false to let the most urgent of tasks that are alike speak for the rest */
    public void print(boolean everyTask) {
        Groups.by(report.tasks(), Names.in(report)::of).forEach((name, tasks) -> {
            Report.Summary counts = Report.Summary.of(tasks);
            screen.line(
                    Style.BOLD.of(name),
                    PLAIN.of(": %d stale, %d unknown, %d fresh"
                            .formatted(counts.stale(), counts.unknown(), counts.fresh())));
            Optional.ofNullable(tasks.get(0).owner()).ifPresent(owner -> field("  ", "Owner", owner));
            (everyTask ? tasks.stream().map(List::of).toList() : Groups.alike(tasks)).forEach(this::tasks);
            screen.blank();
        });
        Groups.by(report.unwatched(), Names.in(report)::of).forEach((name, tasks) -> {
            screen.line(Style.BOLD.of(name), PLAIN.of(": " + Text.count(tasks.size(), "task") + " not watched"));
            field("  ", "To watch", Groups.advice(tasks.get(0), Groups.labelsOf(tasks)));
            screen.blank();
        });
        NextStep.observing(report).ifPresent(screen::line);
        LogCoverageLines.of(report).forEach(screen::line);
        AuditTable.gaps(report, screen);
    }

    private void tasks(List<TaskReport> alike) {
        TaskReport task = alike.get(0);
        screen.blank();
        screen.line(
                PLAIN.of("Task " + Text.taskId(task.taskArn()) + " is "),
                Style.verdict(task.verdict()),
                Style.BAD.of(task.atRisk() ? " and at risk" : ""),
                DIM.of("  (created " + Text.relative(task.createdAt(), report.generatedAt()) + ")"));
        if (alike.size() > 1) {
            field("  ", "Likewise", Groups.ids(alike.subList(1, alike.size())));
        }
        task.secrets().forEach(this::secret);
        if (!task.ignored().isEmpty()) {
            field("  ", "Ignored", String.join(", ", task.ignored()));
        }
        task.findings().forEach(this::finding);
        Optional.ofNullable(task.restart())
                .ifPresent(restart -> field("  ", "Restart", "by " + restart.action() + ", since " + restart.why()));
        task.warnings().forEach(warning -> field("  ", "Warning", warning));
        plan(task);
    }

    private void secret(TaskReport.SecretReport secret) {
        screen.line(
                DIM.of("  Secret    "),
                Style.BOLD.of(secret.name()),
                PLAIN.of(" in container " + secret.container() + " is "),
                Style.verdict(secret.verdict()),
                PLAIN.of(" (" + secret.evidence() + ")"));
        field("    ", "depth", secret.depth() + ": " + Depths.meaning(secret.depth()));
        for (TaskReport.SourceReport source : secret.sources()) {
            field("    ", "source", source.source() + ": " + source.state());
            field("    ", "holds", source.held());
            if (source.ceiling() != null) {
                field("    ", "ends by", when(source.ceiling()));
            }
        }
        if (secret.file() != null) {
            field("    ", "rendered", secret.file() + ": " + render(secret.rendered()));
            field("    ", "loaded", render(secret.loaded()));
        }
        if (secret.verdict().equals("fresh")) {
            secret.unchecked().forEach(limit -> field("    ", "unchecked", limit));
        }
        if (secret.sidecar()) {
            field(
                    "    ",
                    "sidecar",
                    "this is a sidecar's secret, and a change to it makes the whole task stale. To leave it out, label "
                            + secret.container() + " with " + Key.IGNORE.label("") + "=true, or add " + secret.name()
                            + " to the stack's IgnoreSecrets");
        }
    }

    private String render(TaskReport.@Nullable RenderReport render) {
        return render == null ? "not reported" : render.digest() + " at " + when(render.at());
    }

    private void finding(TaskReport.FindingReport finding) {
        field("  ", "Why", finding.reason() + " (" + finding.secret() + "): " + finding.detail());
        if (finding.deadline() != null) {
            field("    ", "fails", when(finding.deadline()));
        }
        if (finding.actBy() != null) {
            field("    ", "act by", when(finding.actBy()));
        }
    }

    private void plan(TaskReport task) {
        TaskReport.PlanReport plan = task.plan();
        if (plan.heldBy() == null) {
            field(
                    "  ",
                    "Next",
                    plan.action().equals("none")
                            ? "nothing: " + whyNothing(task)
                            : plan.action() + ", on the next sweep");
            return;
        }
        if (NextStep.heldByObserveMode(plan)) {
            field(
                    "  ",
                    "Next",
                    NextStep.notDone(plan) + ": " + Hold.OBSERVE_MODE + ". In enforce mode: " + plan.action());
            field("  ", "To do", String.valueOf(plan.advice()));
            return;
        }
        field("  ", "Next", NextStep.of(task, report.generatedAt()));
        field("  ", "Held by", plan.heldBy() + ": " + plan.why());
        field("  ", "To do", String.valueOf(plan.advice()));
    }

    private static String whyNothing(TaskReport task) {
        return switch (task.verdict()) {
            case "fresh" ->
                task.secrets().stream().allMatch(secret -> "source".equals(secret.depth()))
                        ? "it holds what its sources have"
                        : "nothing is stale, as far as the check went";
            case "stale" ->
                task.optedIn()
                        ? "its labels turn off restarts and reloads"
                        : "it has not opted in, so it is only reported";
            default -> "leasewatch never acts on a secret that it could not check";
        };
    }

    private String when(Instant time) {
        return Text.when(time, report.generatedAt());
    }

    private void field(String indent, String name, String value) {
        screen.line(DIM.of(indent + "%-10s".formatted(name)), PLAIN.of(value));
    }
}
