package io.leasewatch.cli.report;

import io.leasewatch.cli.terminal.Csv;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.text.Times;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One row for each finding, for each secret that has none, for each unwatched task and for each gap. */
final class AuditCsv {
    enum Column {
        CLUSTER,
        SERVICE,
        TASK_ARN,
        VERDICT,
        SECRET,
        SECRET_VERDICT,
        REASON,
        EVIDENCE,
        DEADLINE,
        ACT_BY,
        DETAIL,
        ACTION,
        HELD_BY,
        HELD_UNTIL,
        CONTAINER,
        SOURCE,
        SOURCE_STATE,
        HOLDS,
        EXPIRES_AT,
        RENDERED,
        RENDERED_AT,
        LOADED,
        LOADED_AT,
        ACCOUNT,
        REGION,
        GENERATED_AT,
        DEPTH,
        UNCHECKED,
        AT_RISK,
        OWNER,
        MODE
    }

    private AuditCsv() {}

    static void write(Report report, PrintWriter out) {
        Names names = Names.in(report);
        Row base = new Row(Map.of())
                .with(Column.ACCOUNT, report.account())
                .with(Column.REGION, report.region())
                .with(Column.MODE, report.mode())
                .with(Column.GENERATED_AT, report.generatedAt());
        Csv.print(Arrays.stream(Column.values()).map(column -> column.name().toLowerCase(Locale.ROOT)), out);
        report.tasks().stream()
                .flatMap(task -> rows(
                        base.with(
                                Column.MODE,
                                names.placeOf(task).map(Place::mode).orElse(null)),
                        task))
                .forEach(row -> Csv.print(row.cells(), out));
        for (Report.Unwatched task : report.unwatched()) {
            Row row = base.task(task, "unwatched")
                    .with(Column.OWNER, task.owner())
                    .with(Column.CONTAINER, task.container())
                    .with(
                            Column.DETAIL,
                            (task.usesVault() ? "seems to use Vault; " : "") + "to watch it, "
                                    + Groups.advice(task, Groups.labelsOf(List.of(task))));
            Csv.print(row.cells(), out);
        }
        for (Gap gap : report.gaps()) {
            Csv.print(
                    base.in(gap.account(), gap.region())
                            .with(Column.CLUSTER, gap.cluster())
                            .with(Column.VERDICT, "unread")
                            .with(Column.DETAIL, gap.detail())
                            .cells(),
                    out);
        }
    }

    private static Stream<Row> rows(Row base, TaskReport task) {
        Row row = base.task(task, task.verdict())
                .with(Column.AT_RISK, task.atRisk())
                .with(Column.OWNER, task.owner())
                .with(Column.ACTION, task.plan().action())
                .with(Column.HELD_BY, task.plan().heldBy())
                .with(Column.HELD_UNTIL, task.plan().until());
        List<Row> rows = new ArrayList<>();
        for (TaskReport.FindingReport finding : task.findings()) {
            Row ofSecret = task.secrets().stream()
                    .filter(secret -> secret.name().equals(finding.secret())
                            && !secret.verdict().equals("fresh"))
                    .findFirst()
                    .map(row::secret)
                    .orElse(row);
            rows.add(ofSecret.finding(finding));
        }
        task.secrets().stream()
                .filter(secret -> secret.verdict().equals("fresh"))
                .map(row::secret)
                .forEach(rows::add);
        return rows.isEmpty() ? Stream.of(row) : rows.stream();
    }

    private record Row(Map<Column, String> values) {
        Row with(Column column, @Nullable Object value) {
            Map<Column, String> more = new EnumMap<>(Column.class);
            more.putAll(values);
            more.put(column, value instanceof Instant time ? Times.format(time) : Objects.toString(value, ""));
            return new Row(more);
        }

        Row task(Place.OfTask task, String verdict) {
            return in(task.account(), task.region())
                    .with(Column.CLUSTER, task.cluster())
                    .with(Column.SERVICE, task.service())
                    .with(Column.TASK_ARN, task.taskArn())
                    .with(Column.VERDICT, verdict);
        }

        /** What does not say where it is, is in the report's one place. */
        Row in(@Nullable String account, @Nullable String region) {
            return region == null ? this : with(Column.ACCOUNT, account).with(Column.REGION, region);
        }

        Row secret(TaskReport.SecretReport secret) {
            return with(Column.SECRET, secret.name())
                    .with(Column.SECRET_VERDICT, secret.verdict())
                    .with(Column.EVIDENCE, secret.evidence())
                    .with(Column.DEPTH, secret.depth())
                    .with(Column.UNCHECKED, String.join(" | ", secret.unchecked()))
                    .with(Column.CONTAINER, secret.container())
                    .with(Column.SOURCE, each(secret, TaskReport.SourceReport::source))
                    .with(Column.SOURCE_STATE, each(secret, TaskReport.SourceReport::state))
                    .with(Column.HOLDS, each(secret, TaskReport.SourceReport::held))
                    .with(Column.EXPIRES_AT, Times.earliest(secret.sources(), TaskReport.SourceReport::expiresAt))
                    .render(Column.RENDERED, Column.RENDERED_AT, secret.rendered())
                    .render(Column.LOADED, Column.LOADED_AT, secret.loaded());
        }

        /** The prefix keeps a spreadsheet from reading a digest such as 1234e5678901 as a number. */
        private Row render(Column digest, Column at, TaskReport.@Nullable RenderReport render) {
            return render == null ? this : with(digest, "#" + render.digest()).with(at, render.at());
        }

        Row finding(TaskReport.FindingReport finding) {
            return with(Column.SECRET, finding.secret())
                    .with(Column.REASON, finding.reason())
                    .with(Column.EVIDENCE, finding.evidence())
                    .with(Column.DEADLINE, finding.deadline())
                    .with(Column.ACT_BY, finding.actBy())
                    .with(Column.DETAIL, finding.detail());
        }

        Stream<String> cells() {
            return Arrays.stream(Column.values()).map(column -> values.getOrDefault(column, ""));
        }

        private static String each(TaskReport.SecretReport secret, Function<TaskReport.SourceReport, String> part) {
            return secret.sources().stream().map(part).collect(Collectors.joining(" | "));
        }
    }
}
