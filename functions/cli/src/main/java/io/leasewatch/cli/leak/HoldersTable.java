package io.leasewatch.cli.leak;

import io.leasewatch.cli.report.Names;
import io.leasewatch.cli.terminal.Grid;
import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.leak.Reconciliation;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.text.Times;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The holders for a person to read: one row for tasks that are alike, and the answer in the last lines. */
final class HoldersTable {
    private static final int MOST_IDS = 4;
    private static final int MOST_UNACCOUNTED = 20;

    private record Row(
            String service,
            String status,
            String source,
            String holds,
            String evidence,
            @Nullable String note) {}

    private record Doubt(String service, String why) {}

    private final HoldersReport report;
    private final Names names;
    private final Screen screen;

    private HoldersTable(HoldersReport report, Screen screen) {
        this.report = report;
        this.names = new Names(report.places());
        this.screen = screen;
    }

    static void print(HoldersReport report, Screen screen) {
        new HoldersTable(report, screen).print();
    }

    /** For example, "3 tasks in 2 services". */
    static String count(List<HoldersReport.Holder> holders) {
        long services = holders.stream()
                .map(task -> Arrays.asList(task.account(), task.region(), task.cluster(), task.service()))
                .distinct()
                .count();
        return Text.count(holders.size(), "task") + " in " + Text.count(services, "service");
    }

    private void print() {
        Reconciliation vault = report.vault();
        for (Grid grid : List.of(holders(), possible(), vault == null ? new Grid() : unaccounted(vault))) {
            if (grid.height() > 1) {
                grid.print(screen);
                screen.blank();
            }
        }
        report.gaps().forEach(gap -> screen.line(names.of(gap)));
        report.unchanged()
                .forEach(source ->
                        screen.line("New tasks still read %s, which was written before that time. Write a new value."
                                .formatted(source.currentValue())));
        screen.line(summary());
        if (vault != null) {
            if (!vault.checked().isEmpty() || vault.held() + vault.safe() > 0) {
                screen.line("Older, and still valid in Vault: %d held, %d safe to revoke, %d unaccounted for."
                        .formatted(
                                vault.held(), vault.safe(), vault.unaccounted().size()));
            }
            vault.unchecked().forEach(why -> screen.line("Could not check with Vault who else holds it: " + why));
        }
    }

    private Grid holders() {
        Map<Row, List<String>> rows = new LinkedHashMap<>();
        for (HoldersReport.Holder holder : report.holders()) {
            holder.holds().stream()
                    .map(held -> new Row(
                            names.of(holder),
                            holder.status(),
                            held.source(),
                            brief(held),
                            held.evidence() + ", " + held.seenIn(),
                            holder.cannotReplace()))
                    .distinct()
                    .forEach(row -> rows.computeIfAbsent(row, unused -> new ArrayList<>())
                            .add(holder.taskArn()));
        }
        var grid = new Grid("SERVICE", "TASKS", "SOURCE", "HOLDS", "EVIDENCE");
        rows.forEach((row, arns) -> {
            grid.row(row.service(), arns.size() + " " + row.status(), row.source(), row.holds(), row.evidence());
            grid.note(ids(arns) + (row.note() == null ? "" : "; can't be replaced: " + row.note()));
        });
        return grid;
    }

    /** Without the times that would give each task a row of its own. */
    private static String brief(HoldersReport.Held held) {
        return held.held().replaceFirst("^(lease|value) of .*", "a $1");
    }

    private Grid possible() {
        Map<Doubt, List<String>> rows = new LinkedHashMap<>();
        for (HoldersReport.Possible task : report.possible()) {
            String name = task.cluster().equals(Gap.EVERY_CLUSTER) ? "account " + task.account() : names.of(task);
            rows.computeIfAbsent(new Doubt(name, task.why()), unused -> new ArrayList<>())
                    .add(task.taskArn());
        }
        var grid = new Grid("POSSIBLE", "TASKS", "WHY");
        rows.forEach((doubt, arns) -> {
            grid.row(doubt.service(), String.valueOf(arns.size()), doubt.why());
            grid.note(ids(arns));
        });
        return grid;
    }

    private static Grid unaccounted(Reconciliation vault) {
        var grid = new Grid("UNACCOUNTED FOR", "SOURCE", "ISSUED", "TAKEN BY");
        vault.unaccounted().stream()
                .limit(MOST_UNACCOUNTED)
                .forEach(each -> grid.row(
                        each.serial() == null ? "a " + each.kind() : each.serial(),
                        each.source(),
                        each.issuedAt() == null ? "-" : Times.format(each.issuedAt()),
                        each.takenBy()));
        if (vault.unaccounted().size() > MOST_UNACCOUNTED) {
            grid.note("and " + (vault.unaccounted().size() - MOST_UNACCOUNTED) + " more; --format json lists all");
        }
        return grid;
    }

    private static String ids(List<String> arns) {
        return Text.some(arns.stream().map(Text::shortId).toList(), MOST_IDS);
    }

    private String summary() {
        int holders = report.holders().size();
        return (holders == 0
                        ? "No task is known to hold anything"
                        : count(report.holders()) + (holders == 1 ? " holds" : " hold") + " something")
                + " from " + report.path()
                + (report.before() == null ? "" : " that dates from before " + report.before())
                + (report.possible().isEmpty()
                        ? "."
                        : ", and " + Text.count(report.possible().size(), "other") + " may.")
                + " Looked at " + Text.count(report.tasksRead(), "task")
                + (report.clusters().isEmpty() ? " in no cluster" : " in " + Text.some(report.clusters(), 5))
                + ", in " + names.read()
                + (report.gaps().isEmpty() ? "." : ", and could not read everything.");
    }
}
