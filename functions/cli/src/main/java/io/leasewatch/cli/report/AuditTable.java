package io.leasewatch.cli.report;

import static io.leasewatch.cli.terminal.Style.PLAIN;

import io.leasewatch.cli.terminal.Grid;
import io.leasewatch.cli.terminal.OptIn;
import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.cli.terminal.Style;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.audit.Coverage;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The audit at a glance, most urgent first. A table that is longer than a screen ends with its highlights. */
final class AuditTable {
    private static final int SCREEN_HEIGHT = 30;

    private final Report report;
    private final Screen screen;
    private final CommonWarnings common;

    AuditTable(Report report, Screen screen) {
        this.report = report;
        this.screen = screen;
        common = CommonWarnings.of(report);
    }

    void print(Grouping grouping) {
        Map<String, List<TaskReport>> services = Groups.by(Groups.atRiskFirst(report.tasks()), Names.in(report)::of);
        Grid rows = switch (grouping) {
            case SERVICE -> {
                var grid = new Grid("SERVICE", "VERDICT", "TASKS", "SECRET", "DEPTH", "REASON", "FAILS", "NEXT");
                services.forEach((name, tasks) -> service(grid, name, tasks));
                yield grid;
            }
            case SECRET -> new RollupTable(report, true).ofSecrets(Rollup.bySecret(report));
            case OWNER -> new RollupTable(report, true).ofOwners(Rollup.byOwner(report));
        };
        Grid unwatched = grouping == Grouping.SERVICE ? unwatched() : new Grid();
        for (Grid grid : List.of(rows, unwatched)) {
            if (grid.height() > 1) {
                grid.print(screen);
                screen.blank();
            }
        }
        if (rows.height() + unwatched.height() > SCREEN_HEIGHT) {
            new Highlights(report, screen).print();
        }
        totals();
    }

    void printSummary() {
        new Highlights(report, screen).print();
        totals();
    }

    private void service(Grid grid, String name, List<TaskReport> tasks) {
        String label = name;
        for (List<TaskReport> alike : Groups.alike(tasks)) {
            rows(grid, label, alike);
            label = "";
        }
        tasks.stream()
                .flatMap(task -> task.warnings().stream().filter(warning -> !repeatsTheHold(warning, task.plan())))
                .filter(warning -> !common.texts().contains(warning))
                .distinct()
                .limit(3)
                .forEach(warning -> grid.note("warning: " + warning));
    }

    private static boolean repeatsTheHold(String warning, TaskReport.PlanReport plan) {
        return plan.heldBy() != null && plan.why() != null && warning.contains(plan.why());
    }

    private void rows(Grid grid, String label, List<TaskReport> alike) {
        TaskReport task = alike.get(0);
        Style.Span count = PLAIN.of(String.valueOf(alike.size()));
        if (task.findings().isEmpty()) {
            freshRows(grid, label, count, task);
            return;
        }
        for (int i = 0; i < task.findings().size(); i++) {
            TaskReport.FindingReport finding = task.findings().get(i);
            Style.Span none = PLAIN.of("");
            grid.row(
                    i == 0 ? Style.BOLD.of(label) : none,
                    i == 0 ? Style.verdict(task.verdict()) : none,
                    i == 0 ? count : none,
                    PLAIN.of(finding.secret()),
                    PLAIN.of(depth(task, finding)),
                    PLAIN.of(finding.reason()),
                    fails(finding.deadline(), report.generatedAt()),
                    i == 0 ? next(task, report.generatedAt()) : none);
        }
        task.findings().stream()
                .map(TaskReport.FindingReport::detail)
                .distinct()
                .forEach(grid::note);
        TaskReport.PlanReport plan = task.plan();
        if (plan.heldBy() != null && !NextStep.heldByObserveMode(plan)) {
            grid.note(plan.why() + " (safety rule " + plan.heldBy() + "); " + plan.advice());
        }
        grid.note(Groups.ids(alike));
    }

    /** One row for each depth, so that a shallow check is not hidden behind a deep one. */
    private static void freshRows(Grid grid, String label, Style.Span count, TaskReport task) {
        Style.Span none = PLAIN.of("");
        boolean first = true;
        for (var ofDepth :
                Groups.by(task.secrets(), TaskReport.SecretReport::depth).entrySet()) {
            List<String> names = ofDepth.getValue().stream()
                    .map(TaskReport.SecretReport::name)
                    .toList();
            grid.row(
                    first ? PLAIN.of(label) : none,
                    first ? Style.verdict(task.verdict()) : none,
                    first ? count : none,
                    PLAIN.of(Text.some(names, 2)),
                    PLAIN.of(ofDepth.getKey()));
            first = false;
        }
        if (first) {
            grid.row(PLAIN.of(label), Style.verdict(task.verdict()), count);
        }
    }

    private static String depth(TaskReport task, TaskReport.FindingReport finding) {
        return task.secrets().stream()
                .filter(secret -> secret.name().equals(finding.secret())
                        && !secret.verdict().equals("fresh"))
                .map(TaskReport.SecretReport::depth)
                .findFirst()
                .orElse("-");
    }

    static Style.Span fails(@Nullable Instant deadline, Instant now) {
        if (deadline == null) {
            return PLAIN.of("-");
        }
        return (deadline.isAfter(now) ? PLAIN : Style.BAD).of(Text.relative(deadline, now));
    }

    static Style.Span next(TaskReport task, Instant now) {
        String next = NextStep.of(task, now);
        return task.atRisk() ? Style.BAD.of(next + " (at risk)") : PLAIN.of(next);
    }

    private Grid unwatched() {
        List<Report.Unwatched> likely =
                report.unwatched().stream().filter(Report.Unwatched::usesVault).toList();
        var grid = new Grid("USES VAULT, NOT WATCHED", "TASKS", "TO WATCH IT");
        Groups.by(likely, Names.in(report)::of)
                .forEach((name, tasks) -> grid.row(
                        name, String.valueOf(tasks.size()), Groups.advice(tasks.get(0), Groups.labelsOf(tasks))));
        if (likely.stream().anyMatch(task -> !Groups.labelsOf(List.of(task)).contains(OptIn.TAG))) {
            grid.note("with Vault's log (--vault-log), or the hook, the one tag " + OptIn.TAG + " is enough");
        }
        return grid;
    }

    static void gaps(Report report, Screen screen) {
        report.gaps()
                .forEach(gap -> screen.line(Style.DOUBTFUL.of(Names.in(report).of(gap))));
    }

    private void totals() {
        gaps(report, screen);
        common.lines().forEach(screen::line);
        Report.Summary summary = report.summary();
        LogCoverageLines.of(report).forEach(screen::line);
        Coverage coverage = report.coverage();
        int unjudged = coverage.unwatched() - coverage.auditedOnly();
        if (coverage.auditedOnly() > 0) {
            screen.line(Depths.tasks(coverage).line());
        }
        if (!Depths.secrets(coverage).parts().isEmpty()) {
            screen.line(Depths.secrets(coverage).line());
        }
        NextStep.observing(report).ifPresent(line -> screen.line(Style.DOUBTFUL.of(line)));
        String where = Names.in(report).read() + ", " + Times.format(report.generatedAt());
        screen.line(
                tally(summary.stale(), "stale", Style.BAD),
                PLAIN.of(", "),
                tally(summary.unknown(), "unknown", Style.DOUBTFUL),
                PLAIN.of(", "),
                tally(summary.fresh(), "fresh", Style.GOOD),
                Style.BAD.of(summary.atRisk() == 0 ? "" : "; " + summary.atRisk() + " at risk"),
                PLAIN.of(
                        unjudged == 0
                                ? ""
                                : "; " + Text.count(unjudged, "task")
                                        + (coverage.auditedOnly() > 0 ? " not checked" : " not watched")),
                Style.DIM.of("  (" + where + ")"));
        if (summary.stale() + summary.unknown() + summary.fresh() == 0) {
            screen.line("Nothing is watched. To start, " + OptIn.ADVICE);
        }
    }

    private static Style.Span tally(int count, String verdict, Style style) {
        return (count == 0 ? PLAIN : style).of(count + " " + verdict);
    }
}
