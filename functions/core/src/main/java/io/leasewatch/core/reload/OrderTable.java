package io.leasewatch.core.reload;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * The table that reporters poll, which has an item for each task. A write may be repeated, and may throw {@link
 * io.leasewatch.core.Unavailable}. Safe across threads.
 */
public interface OrderTable {
    /**
     * Orders the task to run one of its commands once, in place of any earlier order for that command.
     *
     * @param expires in whole seconds. It also identifies the order, so each must expire later than the last
     * @return why it was refused, if it certainly is not stored
     */
    Optional<String> order(String taskId, String command, Instant expires, Duration timeout);

    /**
     * Asks the task's Agent to read these KV v2 versions at once.
     *
     * @param versions by the path that its template reads
     * @param every how often the reporter should poll while it has nothing to wait for
     */
    void requestRender(String taskId, Map<String, Integer> versions, Duration every);
}
