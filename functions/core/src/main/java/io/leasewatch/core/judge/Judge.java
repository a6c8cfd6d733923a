package io.leasewatch.core.judge;

import io.leasewatch.core.compare.JudgingInputs;
import io.leasewatch.core.compare.UsualLeaseTtls;
import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.Target;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

    /**
     * @param grants the usual lease TTLs that the last sweep learned for this service: {@link JudgedService#grants}
     * @param lead how early this service must act, where that is more than its labels say
     */
    public static JudgedService judge(
            ObservedService service, Answers answers, Map<String, Long> grants, Duration lead, Instant now) {
        var inputs = new JudgingInputs(answers, UsualLeaseTtls.learn(grants, service, answers), lead, now);
        List<JudgedTask> tasks = new ArrayList<>();
        Set<String> healthy = new HashSet<>();
        for (ObservedTask task : service.tasks()) {
            if (!task.task().running()) {
                continue;
            }
            if (healthy(task, service.service(), service.details().target(task.task()), now)) {
                healthy.add(task.task().arn());
            }
            if (task.policy().optedIn() || !task.held().isEmpty()) {
                tasks.add(judge(task, service, inputs));
            }
        }
        return JudgedService.of(service, tasks, healthy, inputs.grants());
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
        return new JudgedTask(task, secrets, List.copyOf(findings));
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
