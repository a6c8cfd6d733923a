package io.leasewatch.core.fleet;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of ECS's lists of tasks.
 *
 * @param service absent for all of the cluster's tasks
 * @param stopping whether it has the tasks that ECS is stopping or has lately stopped, and not those that it wants running
 */
public record TaskList(String cluster, @Nullable String service, boolean stopping) {
    public static TaskList of(String cluster) {
        return new TaskList(cluster, null, false);
    }

    /** @param next the token that gets the next page; absent on the last */
    public record Page(List<String> arns, @Nullable String next) {}
}
