package io.leasewatch.cli.leak;

import io.leasewatch.cli.terminal.Csv;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.leak.Reconciliation;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row for each thing that a holder has, each possible holder, each gap, and each lease that is unaccounted for. */
final class HoldersCsv {
    private static final List<String> COLUMNS = List.of(
            "finding",
            "cluster",
            "service",
            "task_arn",
            "owner",
            "status",
            "detail",
            "opted_in",
            "secret",
            "kind",
            "source",
            "held",
            "version",
            "serial",
            "taken_at",
            "evidence",
            "seen_in",
            "account",
            "region");

    private HoldersCsv() {}

    static void print(HoldersReport report, PrintWriter out) {
        Csv.print(COLUMNS.stream(), out);
        for (HoldersReport.Holder task : report.holders()) {
            for (HoldersReport.Held held : task.holds()) {
                row(
                        out,
                        "holder",
                        task.account(),
                        task.region(),
                        task.cluster(),
                        task.service(),
                        task.taskArn(),
                        task.owner(),
                        task.status(),
                        task.cannotReplace(),
                        task.optedIn(),
                        held.secret(),
                        held.kind(),
                        held.source(),
                        held.held(),
                        held.version(),
                        held.serial(),
                        held.takenAt(),
                        held.evidence(),
                        held.seenIn());
            }
        }
        report.possible()
                .forEach(task -> row(
                        out,
                        "possible",
                        task.account(),
                        task.region(),
                        task.cluster(),
                        task.service(),
                        task.taskArn(),
                        task.owner(),
                        task.status(),
                        task.why()));
        report.gaps()
                .forEach(gap -> row(
                        out,
                        "unread",
                        gap.account(),
                        gap.region(),
                        gap.cluster(),
                        null,
                        null,
                        null,
                        null,
                        gap.detail()));
        Reconciliation vault = report.vault();
        if (vault != null) {
            vault.unchecked().forEach(why -> row(out, "unchecked", null, null, null, null, null, null, null, why));
            vault.unaccounted()
                    .forEach(each -> row(
                            out,
                            "unaccounted",
                            null,
                            null,
                            null,
                            null,
                            null,
                            null,
                            null,
                            each.takenBy(),
                            null,
                            null,
                            each.kind(),
                            each.source(),
                            null,
                            null,
                            each.serial(),
                            each.issuedAt()));
        }
    }

    /** @param cells from the cluster on; those at the end may be left out */
    private static void row(
            PrintWriter out,
            String finding,
            @Nullable String account,
            @Nullable String region,
            @Nullable Object... cells) {
        Csv.print(
                Stream.of(
                                Stream.of(finding),
                                Arrays.stream(Arrays.copyOf(cells, COLUMNS.size() - 3)),
                                Stream.of(account, region))
                        .flatMap(part -> part)
                        .map(cell -> Objects.toString(cell, "")),
                out);
    }
}
