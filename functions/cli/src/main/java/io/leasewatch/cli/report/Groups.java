package io.leasewatch.cli.report;

import io.leasewatch.cli.terminal.OptIn;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Gathers tasks without changing their order, so that the most urgent still come first. */
final class Groups {

    private Groups() {}

    /** A task that needs a person comes before one that leasewatch will fix, however near its deadline. */
    static List<TaskReport> atRiskFirst(List<TaskReport> tasks) {
        return tasks.stream()
                .sorted(Comparator.comparing(task -> !task.atRisk()))
                .toList();
    }

    /** Tasks with the same verdict, reasons, depths, warnings and plan. */
    static Collection<List<TaskReport>> alike(List<TaskReport> tasks) {
        return by(
                        tasks,
                        task -> List.of(
                                task.verdict(),
                                task.atRisk(),
                                task.findings().stream()
                                        .map(finding -> List.of(finding.secret(), finding.reason()))
                                        .toList(),
                                task.secrets().stream()
                                        .map(TaskReport.SecretReport::depth)
                                        .toList(),
                                task.warnings(),
                                task.plan().action(),
                                String.valueOf(task.plan().heldBy())))
                .values();
    }

    static <T, K> Map<K, List<T>> by(List<T> items, Function<T, K> key) {
        return items.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }

    static String ids(List<TaskReport> tasks) {
        return (tasks.size() == 1 ? "task " : "tasks ")
                + Text.some(
                        tasks.stream().map(task -> Text.shortId(task.taskArn())).toList(), 4);
    }

    /** The tags for a service. Where one task needs only the one tag, so does the service. */
    static List<String> labelsOf(List<Report.Unwatched> tasks) {
        List<String> all = tasks.stream()
                .flatMap(task -> task.labels().entrySet().stream())
                .map(label -> label.getKey() + "=" + label.getValue())
                .distinct()
                .sorted()
                .toList();
        return all.contains(OptIn.TAG) ? List.of(OptIn.TAG) : all;
    }

    /** A tag needs no deployment, but only a service can have one. */
    static String advice(Report.Unwatched task, List<String> labels) {
        return (task.service() == null ? "label its container " + task.container() + " with " : "tag the service with ")
                + String.join(" ", labels);
    }
}
