package io.leasewatch.core.judge;

import io.leasewatch.core.compare.LeaseHabits;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Strategy;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.Options;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The verdicts on one service's running tasks. Those that are starting or stopping are not judged.
 *
 * @param healthy the ARNs of its healthy tasks, watched or not
 *
 * @param distinctOptions the result of {@link ObservedService#options}, kept because safety rules need it for every task
 * @param unavailable by secret, why one of the tasks found that its source can't be read
 */
public record JudgedService(
        ObservedService observed,
        List<JudgedTask> tasks,
        Set<String> healthy,
        LeaseHabits habits,
        List<Options> distinctOptions,
        Map<String, Finding> unavailable) {

    static JudgedService of(ObservedService observed, List<JudgedTask> tasks, Set<String> healthy, LeaseHabits habits) {
        Map<String, Finding> unavailable = tasks.stream()
                .flatMap(task -> task.findings().stream())
                .filter(finding -> finding.sourceUnavailable() && finding.holdsRestart())
                .collect(Collectors.toMap(Finding::secret, finding -> finding, (first, later) -> first));
        return new JudgedService(
                observed, tasks, healthy, habits, observed.options().toList(), unavailable);
    }

    public ServiceId id() {
        return observed.id();
    }

    public @Nullable Service service() {
        return observed.service();
    }

    public int desired() {
        Service service = service();
        return service == null ? observed.tasks().size() : service.counts().desired();
    }

    /** How ECS would roll out a forced deployment. */
    public Strategy strategy() {
        Service service = service();
        return service == null ? Strategy.ROLLING : service.strategy();
    }

    public boolean deploying() {
        Service service = service();
        return service != null && service.deploying();
    }

    /** Whether all of its tasks were seen, as many are healthy as it should have, and no deployment is under way. */
    public boolean steady() {
        return observed.complete() && !deploying() && healthy.size() >= desired();
    }

    public List<JudgedTask> staleTasks() {
        return tasks.stream().filter(JudgedTask::stale).toList();
    }

    /** The stale tasks that may be acted on. The others are only audited. */
    public Stream<JudgedTask> staleAndOptedIn() {
        return staleTasks().stream().filter(task -> task.observed().policy().optedIn());
    }

    public Stream<Finding> findings() {
        return tasks.stream().flatMap(task -> task.findings().stream());
    }

    public Stream<Options> options() {
        return distinctOptions.stream();
    }

    public TaskHealth health(ObservedTask task) {
        return healthy.contains(task.task().arn())
                ? TaskHealth.HEALTHY
                : TaskHealth.ofDoubtful(task, observed.details().target(task.task()));
    }
}
