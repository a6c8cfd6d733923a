package io.leasewatch.cli.leak;

import io.leasewatch.cli.terminal.Grid;
import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The holders for a person to read: one row for tasks that are alike, and the answer in the last line. */
public final class HoldersTable {
    private static final int MOST_IDS = 4;

    private record Row(
            String service,
            String status,
            String source,
            String holds,
            String evidence,
            @Nullable String note) {}

    private record Doubt(String service, String why) {}

    private HoldersTable() {}

    public static void print(HoldersReport report, Screen screen) {
        if (!report.holders().isEmpty()) {
            holders(report.holders(), screen);
            screen.blank();
        }
        if (!report.possible().isEmpty()) {
            possible(report.possible(), screen);
            screen.blank();
        }
        report.gaps().forEach(gap -> screen.line("Not read, in " + gap.cluster() + ": " + gap.detail()));
        screen.line(summary(report));
    }

    /** For example, "3 tasks in 2 services". */
    public static String count(List<HoldersReport.Holder> holders) {
        long services = holders.stream().map(HoldersTable::service).distinct().count();
        return Text.count(holders.size(), "task") + " in " + Text.count(services, "service");
    }

    public static String service(HoldersReport.Holder holder) {
        return Text.service(holder.cluster(), holder.service());
    }

    private static void holders(List<HoldersReport.Holder> holders, Screen screen) {
        Map<Row, List<String>> rows = new LinkedHashMap<>();
        for (HoldersReport.Holder holder : holders) {
            holder.holds().stream()
                    .map(held -> new Row(
                            service(holder),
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
        grid.print(screen);
    }

    /** Without the times that would give each task a row of its own. */
    private static String brief(HoldersReport.Held held) {
        return held.held().replaceFirst("^(lease|value) of .*", "a $1");
    }

    private static void possible(List<HoldersReport.Possible> possible, Screen screen) {
        Map<Doubt, List<String>> rows = new LinkedHashMap<>();
        possible.forEach(task -> rows.computeIfAbsent(
                        new Doubt(Text.service(task.cluster(), task.service()), task.why()),
                        unused -> new ArrayList<>())
                .add(task.taskArn()));
        var grid = new Grid("POSSIBLE", "TASKS", "WHY");
        rows.forEach((doubt, arns) -> grid.row(doubt.service(), String.valueOf(arns.size()), doubt.why()));
        grid.print(screen);
    }

    private static String ids(List<String> arns) {
        return Text.some(arns.stream().map(Text::shortId).toList(), MOST_IDS);
    }

    private static String summary(HoldersReport report) {
        Instant before = report.before();
        int holders = report.holders().size();
        return (holders == 0
                        ? "No task is known to hold anything"
                        : count(report.holders()) + (holders == 1 ? " holds" : " hold") + " something")
                + " from " + report.path()
                + (before == null ? "" : " that was taken before " + Times.format(before))
                + (report.possible().isEmpty()
                        ? "."
                        : ", and " + Text.count(report.possible().size(), "other") + " may.")
                + " Looked at " + Text.count(report.tasksRead(), "task")
                + (report.clusters().isEmpty() ? ", and found no cluster" : " in " + Text.some(report.clusters(), 5))
                + (report.gaps().isEmpty() ? "." : ", and could not read everything.");
    }
}
