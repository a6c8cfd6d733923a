package io.leasewatch.cli.report;

import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A service that needs a person, with the reason in words.
 *
 * @param command the one that fixes it, or else the one that explains it
 */
record Need(
        String cluster,
        @Nullable String service,
        String taskArn,
        @Nullable String owner,
        @Nullable Instant failsAt,
        String why,
        String command)
        implements Place.OfTask {

    /** The services that are at risk, most urgent first. */
    static List<Need> now(Report report) {
        Names names = Names.in(report);
        return Groups.by(report.tasks().stream().filter(TaskReport::atRisk).toList(), names::of).values().stream()
                .map(tasks -> of(tasks.get(0), names, report.generatedAt()))
                .toList();
    }

    /** The forecast, without the services that are at risk already. */
    static List<Need> coming(Report report) {
        Names names = Names.in(report);
        Set<String> atRisk = report.tasks().stream()
                .filter(TaskReport::atRisk)
                .map(names::of)
                .collect(Collectors.toSet());
        return report.forecast().stream()
                .filter(entry -> !atRisk.contains(names.of(entry)))
                .map(entry -> new Need(
                        entry.cluster(),
                        entry.service(),
                        entry.taskArn(),
                        entry.owner(),
                        entry.failsAt(),
                        Text.sentences(List.of(
                                entry.problem(), "leasewatch won't replace it: " + entry.why(), entry.advice())),
                        command(entry.command(), entry, names)))
                .toList();
    }

    private static Need of(TaskReport task, Names names, Instant now) {
        TaskReport.PlanReport plan = task.plan();
        List<String> sentences = new ArrayList<>();
        task.findings().stream()
                .min(Comparator.comparing(finding -> Objects.requireNonNullElse(finding.deadline(), Instant.MAX)))
                .ifPresent(finding -> sentences.add(finding.detail()));
        sentences.add(NextStep.why(task, now));
        if (plan.advice() != null && !plan.advice().equals(plan.command())) {
            sentences.add(plan.advice());
        }
        return new Need(
                task.cluster(),
                task.service(),
                task.taskArn(),
                task.owner(),
                Times.earliest(task.findings(), TaskReport.FindingReport::deadline),
                Text.sentences(sentences),
                command(plan.command(), task, names));
    }

    private static String command(@Nullable String fix, Place.OfTask task, Names names) {
        // A cluster's name may begin with a hyphen, and would then be taken for an option.
        String subject = task.service() == null || task.cluster().startsWith("-")
                ? task.taskArn()
                : Text.service(task.cluster(), task.service());
        return names.command(fix != null ? fix : "leasewatch explain " + Words.forShell(subject), task);
    }
}
