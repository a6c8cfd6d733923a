package io.leasewatch.core.audit;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.check.CheckResult;
import io.leasewatch.core.check.FleetCheck;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.Key;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.scan.Scope;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks at every task, says what a sweep would do, and changes nothing. */
public final class Audit {
    /** The verdicts as a report spells them, the most urgent first. */
    private static final List<String> VERDICTS =
            Stream.of(Verdict.values()).map(Words::of).toList();

    private final FleetCheck fleetCheck;

    public Audit(FleetCheck fleetCheck) {
        this.fleetCheck = fleetCheck;
    }

    /**
     * Reads and judges everything once.
     *
     * @param asDeployed whether to plan with the mode, budget and routes of the stack that last swept this table
     * @throws Unavailable if the table can't be read, or if no task could be read from ECS
     */
    public Report run(Settings given, boolean asDeployed, @Nullable String region, Instant deadline) {
        FleetCheck.Request request = fleetCheck.request(Scope.Purpose.AUDIT, given, asDeployed, deadline);
        CheckResult check = fleetCheck.run(request);
        check.observation().requireATask();
        Settings settings = request.settings();
        // With no stack to ask, the plans are those of enforce mode, but no stack is known to be in it.
        boolean assumed = asDeployed && request.past().memory().deployed() == null && settings.enforcing();
        return report(check, region, assumed ? null : mode(settings));
    }

    /**
     * Lists the most urgent tasks first. Among tasks that have not opted in, those that seem to use Vault come first.
     */
    public static Report report(CheckResult check, @Nullable String region) {
        return report(check, region, mode(check.settings()));
    }

    private static String mode(Settings settings) {
        return settings.enforcing() ? "enforce" : "observe";
    }

    private static Report report(CheckResult check, @Nullable String region, @Nullable String mode) {
        List<TaskReport> tasks = check.plans().stream()
                .flatMap(plan ->
                        plan.reviewed().judged().tasks().stream().map(task -> TaskReports.of(task, plan, check)))
                .sorted(URGENCY)
                .toList();
        List<ObservedTask> all = check.observation().services().stream()
                .flatMap(service -> service.tasks().stream())
                .toList();
        List<Report.Unwatched> unwatched = check.observation().services().stream()
                .flatMap(service -> service.tasks().stream()
                        .filter(task -> task.task().running() && !task.policy().optedIn())
                        .map(task -> unwatched(task, check.settings().ownerOf(service.service(), task.task()))))
                .sorted(Comparator.comparing(task -> !task.usesVault()))
                .toList();
        String account = all.stream()
                .map(task -> task.task().arn().split(":", 6))
                .filter(parts -> parts.length == 6)
                .map(parts -> parts[4])
                .findFirst()
                .orElse(null);
        return new Report(
                Report.SCHEMA,
                check.at().truncatedTo(ChronoUnit.SECONDS),
                account,
                region,
                Report.Summary.of(tasks),
                tasks,
                unwatched,
                check.gaps(),
                null,
                Coverage.of(tasks, unwatched),
                mode,
                List.of(),
                ForecastReport.of(check));
    }

    /** Stale before unknown before fresh, and then the nearest deadline. */
    public static final Comparator<TaskReport> URGENCY = Comparator.comparing(
                    (TaskReport task) -> VERDICTS.indexOf(task.verdict()))
            .thenComparing(task -> Objects.requireNonNullElse(
                    Times.earliest(task.findings(), TaskReport.FindingReport::deadline), Instant.MAX))
            .thenComparing(TaskReport::cluster)
            .thenComparing(task -> String.valueOf(task.service()))
            .thenComparing(TaskReport::taskArn);

    private static Report.Unwatched unwatched(ObservedTask task, @Nullable String owner) {
        ServiceId id = task.task().service();
        TaskDefinition definition = task.definition();
        boolean logged = LogReport.showsReads(task);
        boolean usesVault = logged || task.mentionsVault();
        // Something must show what it holds: Vault's log, the hook, or its task definition if that has no other secret.
        boolean tagIsEnough = logged
                || definition.hasReporter()
                || (!usesVault && !task.policy().secrets().isEmpty());
        return new Report.Unwatched(
                id.cluster(),
                id.standalone() ? null : id.name(),
                task.task().arn(),
                usesVault,
                definition.app().name(),
                tagIsEnough
                        ? Map.of(Key.CHANGE_MODE.label(""), "restart")
                        : Map.of(Key.VAULT.label("NAME"), "VAULT_PATH"),
                LogReport.coverage(task),
                owner);
    }
}
