package io.leasewatch.cli.report;

import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What {@code --require-coverage} refuses: any use of Vault that was not checked against Vault. */
public final class CoverageShortfall {
    private static final int MOST_NAMES = 5;

    private CoverageShortfall() {}

    /** One sentence for each kind of shortfall. Empty if coverage is complete. */
    public static List<String> of(Report report) {
        List<String> lines = new ArrayList<>();
        add(
                lines,
                "Uses Vault, and is not watched",
                report.unwatched().stream()
                        .filter(Report.Unwatched::usesVault)
                        .map(task -> Names.in(report).of(task)));
        add(
                lines,
                "Uses Vault, and none of its watched secrets is from Vault",
                report.tasks().stream()
                        .filter(task -> task.optedIn()
                                && task.usesVault()
                                && task.ignored().isEmpty())
                        .filter(task -> task.secrets().stream().allMatch(TaskReport.SecretReport::outsideVault))
                        .map(task -> Names.in(report).of(task)));
        add(
                lines,
                "Not checked against Vault",
                report.tasks().stream()
                        .flatMap(task -> task.secrets().stream()
                                .filter(secret -> !secret.outsideVault() && !"source".equals(secret.depth()))
                                .map(secret -> "%s of %s (depth %s)"
                                        .formatted(
                                                secret.name(), Names.in(report).of(task), secret.depth()))));
        add(
                lines,
                "Holds a lease whose token's end is not known (leasewatch explain says why)",
                report.tasks().stream()
                        .flatMap(task -> task.secrets().stream()
                                .filter(TaskReport.SecretReport::tokenEndUnknown)
                                .map(secret -> secret.name() + " of "
                                        + Names.in(report).of(task))));
        return lines;
    }

    private static void add(List<String> lines, String what, Stream<String> names) {
        List<String> distinct = names.distinct().toList();
        if (!distinct.isEmpty()) {
            lines.add(what + ": " + Text.some(distinct, MOST_NAMES));
        }
    }
}
