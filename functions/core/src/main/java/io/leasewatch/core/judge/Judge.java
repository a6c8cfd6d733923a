package io.leasewatch.core.judge;

import io.leasewatch.core.compare.Comparisons;
import io.leasewatch.core.compare.JudgedCredential;
import io.leasewatch.core.compare.JudgingInputs;
import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.Target;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.holding.ServiceDetails;
import io.leasewatch.core.policy.Key;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a service. It is a pure function of its arguments. */
public final class Judge {

    /** How long ECS itself waits before it counts a task that has no health check as healthy. */
    private static final Duration WARM_UP = Duration.ofSeconds(40);

    /**
     * Within this time, a target group with default settings has passed or failed a new task, and ECS has stopped a
     * task that failed.
     */
    private static final Duration BALANCERS_VERDICT = Duration.ofMinutes(3);

    private Judge() {}

    /** @param everyTask whether to judge also the tasks that are starting or stopping, or that have nothing to watch */
    public static JudgedService judge(ObservedService service, JudgingInputs inputs, boolean everyTask) {
        List<JudgedTask> tasks = service.tasks().stream()
                .filter(task -> everyTask
                        || (task.task().running()
                                && (task.policy().optedIn() || !task.held().isEmpty())))
                .map(task -> judge(task, service, inputs))
                .toList();
        return JudgedService.of(service, tasks, healthy(service, inputs.now()), inputs.habits());
    }

    /** The same verdicts, with the health that these details show. */
    public static JudgedService withDetails(JudgedService judged, ServiceDetails details, Instant now) {
        ObservedService service = judged.observed().with(details);
        return JudgedService.of(service, judged.tasks(), healthy(service, now), judged.habits());
    }

    private static Set<String> healthy(ObservedService service, Instant now) {
        return service.tasks().stream()
                .filter(task -> task.task().running()
                        && healthy(task, service.service(), service.details().target(task.task()), now))
                .map(task -> task.task().arn())
                .collect(Collectors.toSet());
    }

    private static JudgedTask judge(ObservedTask task, ObservedService service, JudgingInputs inputs) {
        List<JudgedSecret> secrets = task.held().stream()
                .map(secret -> JudgedSecret.of(secret, task, inputs))
                .toList();
        List<Finding> findings = new ArrayList<>();
        task.policy().problems().forEach(problem -> findings.add(aboutLabels(Reason.BAD_CONFIG, problem)));
        if (service.service() == null && !service.id().standalone()) {
            findings.add(aboutLabels(
                    Reason.SOURCE_UNREACHABLE, "ECS would not describe its service, so its tags are not known"));
        }
        secrets.forEach(secret -> findings.addAll(secret.findings()));
        findings.addAll(NeededToStart.deleted(task, inputs.answers()));
        VaultAtStart.outage(task, findings, inputs.answers()).ifPresent(findings::add);
        if (secrets.isEmpty() && findings.isEmpty()) {
            findings.add(
                    aboutLabels(
                            Reason.NO_EVIDENCE,
                            "nothing is watched: each of its secrets is ignored, or was given to a container that has stopped"));
        }
        if (usesVaultUnseen(task)) {
            findings.add(aboutLabels(
                    Reason.NO_EVIDENCE,
                    "it seems to use Vault, and only what ECS injects is watched; give leasewatch Vault's audit log, add the hook, or name a path in "
                            + Key.VAULT.label("NAME")));
        }
        List<JudgedCredential> unwatched = task.unwatched().stream()
                .flatMap(secret -> Comparisons.judge(task, secret, inputs).stream())
                .toList();
        return new JudgedTask(task, secrets, unwatched, List.copyOf(findings));
    }

    /** With Vault's log, that says why it does not cover the task. An ignored path or file is its owner's word on the matter. */
    private static boolean usesVaultUnseen(ObservedTask task) {
        return task.log() == null
                && task.policy().optedIn()
                && task.mentionsVault()
                && !task.definition().hasReporter()
                && !task.held().isEmpty()
                && Stream.concat(task.secrets().stream(), task.policy().ignored().stream())
                        .allMatch(secret -> secret.valueFrom() != null);
    }

    private static Finding aboutLabels(Reason reason, String detail) {
        return Finding.of("(labels)", reason, Evidence.CONFIRMED, detail, Due.NEVER, null);
    }

    private static boolean healthy(ObservedTask task, @Nullable Service service, Target.Health target, Instant now) {
        if (target != Target.Health.UNKNOWN) {
            boolean unchecked = task.task().health() == Task.Health.UNKNOWN
                    && task.definition().healthWindow().isEmpty();
            return target == Target.Health.HEALTHY && (unchecked || task.task().health() == Task.Health.HEALTHY);
        }
        Duration age = Duration.between(task.task().runningSince(), now);
        Duration grace = service == null ? Duration.ZERO : service.healthGrace();
        // During a deployment, ECS waits for the load balancer's health checks. When we stop tasks one by one, we have
        // to do the waiting, and where we can't read those checks, we wait for a fixed time.
        if (service != null
                && service.balanced()
                && pacedByStops(task, service)
                && age.compareTo(grace.plus(BALANCERS_VERDICT)) < 0) {
            return false;
        }
        if (task.task().health() != Task.Health.UNKNOWN) {
            return task.task().health() == Task.Health.HEALTHY;
        }
        return task.definition().healthWindow().isEmpty() && age.compareTo(Times.max(WARM_UP, grace)) >= 0;
    }

    private static boolean pacedByStops(ObservedTask task, Service service) {
        return service.daemon()
                || task.policy().options().anyMatch(options -> options.restart() == Options.Restart.STOP);
    }
}
