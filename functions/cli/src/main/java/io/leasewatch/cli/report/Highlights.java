package io.leasewatch.cli.report;

import static io.leasewatch.cli.terminal.Style.PLAIN;

import io.leasewatch.cli.terminal.Grid;
import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.cli.terminal.Style;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.text.Times;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** The few owners, secrets and services that most need attention. It fits on the screen after a long table has scrolled by. */
final class Highlights {
    private static final int MOST_GROUPS = 3;
    private static final int MOST_SERVICES = 5;

    private final Report report;
    private final Screen screen;

    Highlights(Report report, Screen screen) {
        this.report = report;
        this.screen = screen;
    }

    void print() {
        forecast();
        var table = new RollupTable(report, false);
        if (report.tasks().stream().anyMatch(task -> task.owner() != null)) {
            groups(Rollup.byOwner(report), table::ofOwners, "--group-by owner lists all");
        }
        groups(Rollup.bySecret(report), table::ofSecrets, "--group-by secret lists all");
        services();
    }

    private void forecast() {
        List<Need> coming = Need.coming(report);
        if (coming.isEmpty()) {
            return;
        }
        Names names = Names.in(report);
        var grid = new Grid("WILL NEED A PERSON", "OWNER", "FAILS");
        coming.stream().limit(MOST_GROUPS).forEach(need -> {
            grid.row(
                    Style.BOLD.of(names.of(need)),
                    PLAIN.of(Objects.requireNonNullElse(need.owner(), "-")),
                    AuditTable.fails(need.failsAt(), report.generatedAt()));
            grid.note(need.why());
            grid.note(need.command());
        });
        if (coming.size() > MOST_GROUPS) {
            grid.note("and " + (coming.size() - MOST_GROUPS) + " more within 14 days; --format html or json lists all");
        }
        grid.print(screen);
        screen.blank();
    }

    private void groups(List<Rollup> all, Function<List<Rollup>, Grid> table, String hint) {
        List<Rollup> troubled = all.stream()
                .filter(group -> group.count("fresh") < group.members().size())
                .toList();
        if (!troubled.isEmpty()) {
            print(table.apply(troubled.stream().limit(MOST_GROUPS).toList()), troubled.size() - MOST_GROUPS, hint);
        }
    }

    private void services() {
        List<TaskReport> troubled = Groups.atRiskFirst(report.tasks()).stream()
                .filter(task -> task.atRisk() || !task.verdict().equals("fresh"))
                .toList();
        var services = Groups.by(troubled, Names.in(report)::of);
        if (services.isEmpty()) {
            return;
        }
        var grid = new Grid("MOST URGENT", "TASKS", "OWNER", "SECRET", "REASON", "FAILS", "NEXT");
        services.entrySet().stream().limit(MOST_SERVICES).forEach(service -> {
            TaskReport task = service.getValue().get(0);
            TaskReport.FindingReport finding =
                    task.findings().stream().findFirst().orElse(null);
            grid.row(
                    Style.BOLD.of(service.getKey()),
                    PLAIN.of(String.valueOf(service.getValue().size())),
                    PLAIN.of(Objects.requireNonNullElse(task.owner(), "-")),
                    PLAIN.of(finding == null ? "-" : finding.secret()),
                    PLAIN.of(finding == null ? "-" : finding.reason()),
                    AuditTable.fails(
                            Times.earliest(task.findings(), TaskReport.FindingReport::deadline), report.generatedAt()),
                    AuditTable.next(task, report.generatedAt()));
        });
        print(grid, services.size() - MOST_SERVICES, "see: leasewatch explain SERVICE");
    }

    private void print(Grid grid, int more, String hint) {
        if (more > 0) {
            grid.note("and " + more + " more with stale or unknown tasks; " + hint);
        }
        grid.print(screen);
        screen.blank();
    }
}
