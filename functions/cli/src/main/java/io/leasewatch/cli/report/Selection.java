package io.leasewatch.cli.report;

import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.UserError;
import io.leasewatch.core.audit.Coverage;
import io.leasewatch.core.audit.ForecastReport;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.text.Words;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Narrows a report. */
public final class Selection {
    private Selection() {}

    /**
     * Only these services, with the summary counted again.
     *
     * @throws UserError if one of them has no task in the report
     */
    public static Report ofServices(Report report, List<ServiceName> names) {
        if (names.isEmpty()) {
            return report;
        }
        Set<ServiceId> known = services(report);
        for (ServiceName name : names) {
            if (known.stream().noneMatch(id -> name.matches(id.cluster(), id.name()))) {
                throw report.gaps().isEmpty()
                        ? name.notAmong(
                                known, "only those with a running task are audited; check the Region and --cluster")
                        : new UserError("found no service %s, but not all could be read: %s"
                                .formatted(name, report.gaps().get(0).detail()));
            }
        }
        return only(
                report,
                task -> names.stream().anyMatch(name -> name.matches(task.cluster(), task.service())),
                task -> names.stream().anyMatch(name -> name.matches(task.cluster(), task.service())));
    }

    /** The tasks whose ARN this is, or whose id begins so; else the service of that name. */
    public static Report ofServiceOrTask(Report report, String typed) {
        Predicate<String> meant = arn ->
                arn.equals(typed) || (typed.length() >= 6 && Text.taskId(arn).startsWith(typed));
        Report tasks = only(report, task -> meant.test(task.taskArn()), task -> meant.test(task.taskArn()));
        boolean isService = services(report).stream().anyMatch(id -> id.name().equals(typed));
        if (!isService && !(tasks.tasks().isEmpty() && tasks.unwatched().isEmpty())) {
            return tasks;
        }
        if (!isService && typed.matches("arn:.*:task/.*|[0-9a-f]{8,32}")) {
            throw new UserError(
                    "found no running task " + Words.quote(typed) + "; if it has stopped, see: leasewatch history");
        }
        return ofServices(report, List.of(ServiceName.parse(typed)));
    }

    /** Lists only these verdicts. The summary still counts every task, so that hiding a task hides no problem. */
    public static Report showing(Report report, Collection<Verdict> verdicts) {
        if (verdicts.isEmpty()) {
            return report;
        }
        List<String> words = verdicts.stream().map(Words::of).toList();
        return listing(report, task -> words.contains(task.verdict()));
    }

    /** Lists only the tasks that need a person. The summary still counts every task. */
    public static Report atRisk(Report report) {
        return listing(report, TaskReport::atRisk);
    }

    private static Report listing(Report report, Predicate<TaskReport> shown) {
        return with(
                report,
                report.summary(),
                report.coverage(),
                report.tasks().stream().filter(shown).toList(),
                List.of(),
                report.forecast());
    }

    /**
     * Only the services of these owners, with the summary counted again.
     *
     * @throws UserError if one of them has no task in the report
     */
    public static Report ofOwners(Report report, List<String> owners) {
        if (owners.isEmpty()) {
            return report;
        }
        Set<String> known = Stream.concat(
                        report.tasks().stream().map(task -> Rollup.owner(task.owner())),
                        report.unwatched().stream().map(task -> Rollup.owner(task.owner())))
                .collect(Collectors.toCollection(TreeSet::new));
        for (String owner : owners) {
            if (!known.contains(owner)) {
                throw new UserError("found no service whose owner is %s; %s"
                        .formatted(
                                Words.quote(owner),
                                report.gaps().isEmpty()
                                        ? "to see the owners, run: leasewatch audit --group-by owner"
                                        : "not all could be read: "
                                                + report.gaps().get(0).detail()));
            }
        }
        return only(
                report,
                task -> owners.contains(Rollup.owner(task.owner())),
                task -> owners.contains(Rollup.owner(task.owner())));
    }

    /** Only the tasks that a sweep looks at. */
    public static Report optedIn(Report report) {
        return only(report, TaskReport::optedIn, task -> false);
    }

    private static Report only(Report report, Predicate<TaskReport> watched, Predicate<Report.Unwatched> unwatched) {
        List<TaskReport> tasks = report.tasks().stream().filter(watched).toList();
        List<Report.Unwatched> others =
                report.unwatched().stream().filter(unwatched).toList();
        Set<String> arns = tasks.stream().map(TaskReport::taskArn).collect(Collectors.toSet());
        return with(
                report,
                Report.Summary.of(tasks),
                Coverage.of(tasks, others),
                tasks,
                others,
                report.forecast().stream()
                        .filter(entry -> arns.contains(entry.taskArn()))
                        .toList());
    }

    private static Report with(
            Report report,
            Report.Summary summary,
            Coverage coverage,
            List<TaskReport> tasks,
            List<Report.Unwatched> unwatched,
            List<ForecastReport> forecast) {
        return new Report(
                report.schema(),
                report.generatedAt(),
                report.account(),
                report.region(),
                summary,
                tasks,
                unwatched,
                report.gaps(),
                null,
                coverage,
                report.mode(),
                report.places(),
                forecast);
    }

    private static Set<ServiceId> services(Report report) {
        return Stream.concat(
                        report.tasks().stream().flatMap(task -> id(task.cluster(), task.service())),
                        report.unwatched().stream().flatMap(task -> id(task.cluster(), task.service())))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static Stream<ServiceId> id(String cluster, @Nullable String service) {
        return service == null ? Stream.empty() : Stream.of(new ServiceId(cluster, service));
    }
}
