package io.leasewatch.core.state;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some of the tasks that hold a change, as the last look saw them, so that the next look can tell which have stopped.
 *
 * @param losses one entry for each task that stopped within the last half hour, at the time of the look that missed it
 */
public record WatchedTasks(List<String> taskIds, @Nullable String deployment, int desired, List<Instant> losses) {
    public static final WatchedTasks NONE = new WatchedTasks(List.of(), null, 0, List.of());
}
