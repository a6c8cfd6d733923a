package io.leasewatch.core.holding;

import io.leasewatch.core.fleet.Target;
import io.leasewatch.core.fleet.Task;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is read about a service only when a decision depends on it.
 *
 * @param targets by task ARN, what the service's load balancers say
 * @param targetsProblem why a target group could not be read
 * @param stopping the tasks that ECS is stopping or has lately stopped; absent if they were not read
 */
public record ServiceDetails(
        Map<String, Target.Health> targets,
        @Nullable String targetsProblem,
        @Nullable List<Task> stopping) {
    public static final ServiceDetails UNREAD = new ServiceDetails(Map.of(), null, null);

    public Target.Health target(Task task) {
        return targets.getOrDefault(task.arn(), Target.Health.UNKNOWN);
    }
}
