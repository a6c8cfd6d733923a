package io.leasewatch.core.state;

import io.leasewatch.core.fleet.ServiceId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where the next full sweep begins, after one that could not finish. Sweeps then go round the fleet in the order of cluster
 * names and of ECS's lists, so the tasks from here on are the ones that have gone unseen the longest.
 *
 * @param page ECS's token for a page of the cluster's list; absent for the first page
 * @param task where to begin in that page, whose tasks are read in the order of their ARNs; empty for its start
 * @param urgent the first of the urgent services that there was no time for
 */
public record Bookmark(
        String cluster,
        @Nullable String page,
        String task,
        @Nullable ServiceId urgent) {
    public Bookmark {
        Objects.requireNonNull(cluster);
        Objects.requireNonNull(task);
    }

    public static Bookmark startOf(String cluster) {
        return new Bookmark(cluster, null, "", null);
    }
}
