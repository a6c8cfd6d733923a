package io.leasewatch.core.judge;

import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.observe.Evidence;
import io.leasewatch.core.observe.ObservedService;
import io.leasewatch.core.observe.ObservedTask;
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
    /** How far ECS's clock and a source's may differ. */
    public static final Duration SKEW = Duration.ofSeconds(3);
    /** What ECS itself waits before it takes a task without a health check for healthy. */
    private static final Duration WARM_UP = Duration.ofSeconds(40);

    private Judge() {}

    /**
     * @param grants what the last look at this service learned, in {@link JudgedService#grants}
     * @param lead how early this service must act, where that is more than its labels say
     */
    public static JudgedService judge(
            ObservedService service, Answers answers, Map<String, Long> grants, Duration lead, Instant now) {
        var context = new Context(answers, Grants.learn(grants, service, answers), lead, now);
        List<JudgedTask> tasks = new ArrayList<>();
        Set<String> healthy = new HashSet<>();
        for (ObservedTask task : service.tasks()) {
            if (!task.task().running()) {
                continue;
            }
            if (healthy(task, service.service(), now)) {
                healthy.add(task.task().arn());
            }
            if (task.policy().optedIn() || !task.policy().secrets().isEmpty()) {
                tasks.add(judge(task, service, context));
            }
        }
        return new JudgedService(service, tasks, healthy, context.grants());
    }

    private static JudgedTask judge(ObservedTask task, ObservedService service, Context context) {
        List<JudgedSecret> secrets = task.secrets().stream()
                .map(secret -> JudgedSecret.of(secret, task, context))
                .toList();
        List<Finding> findings = new ArrayList<>();
        task.policy().problems().forEach(problem -> findings.add(aboutLabels(Reason.BAD_CONFIG, problem)));
        if (service.service() == null && !service.id().standalone()) {
            findings.add(aboutLabels(
                    Reason.SOURCE_UNREACHABLE, "ECS would not describe its service, so its tags are not known"));
        }
        secrets.forEach(secret -> findings.addAll(secret.findings()));
        return new JudgedTask(task, secrets, List.copyOf(findings));
    }

    private static Finding aboutLabels(Reason reason, String detail) {
        return new Finding("(labels)", reason, Evidence.CONFIRMED, detail, Due.NEVER, null);
    }

    private static boolean healthy(ObservedTask task, @Nullable Service service, Instant now) {
        if (task.task().health() != Task.Health.UNKNOWN) {
            return task.task().health() == Task.Health.HEALTHY;
        }
        // We don't see a load balancer's checks, so the time that it allows a new task stands in for them.
        Duration warmUp = service == null ? WARM_UP : Times.max(WARM_UP, service.healthGrace());
        return task.definition().healthWindow().isEmpty()
                && !now.isBefore(task.task().runningSince().plus(warmUp));
    }
}
