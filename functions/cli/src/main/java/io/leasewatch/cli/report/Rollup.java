package io.leasewatch.cli.report;

import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tasks that share a secret or an owner. */
record Rollup(String name, List<Member> members) {
    static final String NO_OWNER = "(no owner)";

    private static final Comparator<Rollup> URGENCY = Comparator.comparing((Rollup group) -> group.atRisk() == 0)
            .thenComparing(group -> group.count("stale") == 0)
            .thenComparing(group -> Objects.requireNonNullElse(group.deadline(), Instant.MAX))
            .thenComparing(group -> -group.count("stale"))
            .thenComparing(group -> -group.count("unknown"))
            .thenComparing(Rollup::name);

    /** A task as its group counts it. Under a secret, the verdict and the findings are those of that secret alone. */
    record Member(
            String service,
            String verdict,
            boolean atRisk,
            List<TaskReport.FindingReport> findings,
            List<String> depths) {}

    /** Most urgent first. An owner whose Vault users are all unwatched has a group with no member. */
    static List<Rollup> byOwner(Report report) {
        Names names = Names.in(report);
        Map<String, List<Member>> groups = new LinkedHashMap<>();
        for (TaskReport task : report.tasks()) {
            groups.computeIfAbsent(owner(task.owner()), name -> new ArrayList<>())
                    .add(new Member(names.of(task), task.verdict(), task.atRisk(), task.findings(), List.of()));
        }
        report.unwatched().stream()
                .filter(Report.Unwatched::usesVault)
                .forEach(task -> groups.putIfAbsent(owner(task.owner()), List.of()));
        return sorted(groups);
    }

    /** Most urgent first. A task counts once in a group, even if two of its containers hold the secret. */
    static List<Rollup> bySecret(Report report) {
        Names names = Names.in(report);
        Map<String, List<Member>> groups = new LinkedHashMap<>();
        for (TaskReport task : report.tasks()) {
            Groups.by(task.secrets(), Rollup::path)
                    .forEach((path, secrets) -> groups.computeIfAbsent(path, name -> new ArrayList<>())
                            .add(holder(task, secrets, names)));
        }
        return sorted(groups);
    }

    private static Member holder(TaskReport task, List<TaskReport.SecretReport> secrets, Names names) {
        List<String> verdicts =
                secrets.stream().map(TaskReport.SecretReport::verdict).toList();
        String verdict = verdicts.contains("stale") ? "stale" : verdicts.contains("unknown") ? "unknown" : "fresh";
        return new Member(
                names.of(task),
                verdict,
                task.atRisk() && verdict.equals("stale"),
                task.findings().stream()
                        .filter(finding -> secrets.stream()
                                .anyMatch(secret -> secret.name().equals(finding.secret())
                                        && !secret.verdict().equals("fresh")))
                        .toList(),
                secrets.stream().map(TaskReport.SecretReport::depth).toList());
    }

    /** Services give one secret different names, so it goes by where it comes from. */
    private static String path(TaskReport.SecretReport secret) {
        return secret.sources().isEmpty()
                ? secret.name() + " (no known source)"
                : secret.sources().stream()
                        .map(TaskReport.SourceReport::source)
                        .distinct()
                        .sorted()
                        .collect(Collectors.joining(" + "));
    }

    static String owner(@Nullable String tag) {
        return Objects.requireNonNullElse(tag, NO_OWNER);
    }

    private static List<Rollup> sorted(Map<String, List<Member>> groups) {
        return groups.entrySet().stream()
                .map(group -> new Rollup(group.getKey(), group.getValue()))
                .sorted(URGENCY)
                .toList();
    }

    long count(String verdict) {
        return members.stream()
                .filter(member -> member.verdict().equals(verdict))
                .count();
    }

    long atRisk() {
        return members.stream().filter(Member::atRisk).count();
    }

    @Nullable
    Instant deadline() {
        return Times.earliest(members, member -> Times.earliest(member.findings(), TaskReport.FindingReport::deadline));
    }

    List<String> services() {
        return members.stream().map(Member::service).distinct().toList();
    }

    List<String> services(String verdict) {
        return members.stream()
                .filter(member -> member.verdict().equals(verdict))
                .map(Member::service)
                .distinct()
                .toList();
    }

    List<String> depths() {
        return members.stream()
                .flatMap(member -> member.depths().stream())
                .distinct()
                .sorted()
                .toList();
    }
}
