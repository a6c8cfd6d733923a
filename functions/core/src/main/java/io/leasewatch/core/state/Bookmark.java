package io.leasewatch.core.state;

import io.leasewatch.core.fleet.ServiceId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where the next full sweep begins, after one that could not finish. Sweeps then go round the fleet in the order of
 * cluster names and task ARNs, so the tasks from here on are the ones that have gone unseen the longest.
 *
 * @param task an ARN, which need not exist any more; empty for the start of the cluster
 * @param urgent the first of the urgent services that there was no time for
 */
public record Bookmark(
        String cluster, String task, @Nullable ServiceId urgent) {
    public Bookmark {
        Objects.requireNonNull(cluster);
        Objects.requireNonNull(task);
    }
}
