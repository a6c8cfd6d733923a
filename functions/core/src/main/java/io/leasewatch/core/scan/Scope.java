package io.leasewatch.core.scan;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Bookmark;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to look at.
 *
 * @param clusters in the order in which they are read
 * @param only absent to look at every service of those clusters
 * @param remembered services that have stored state, and so are described even if they have no task
 * @param audit whether to judge tasks that have not opted in, and to make extra calls to explain a missing receipt
 * @param bookmark where to begin; absent unless the last full sweep could not finish
 * @param urgent services to read before that, in this order
 */
public record Scope(
        List<String> clusters,
        @Nullable Set<ServiceId> only,
        Set<ServiceId> remembered,
        boolean audit,
        @Nullable Bookmark bookmark,
        List<ServiceId> urgent) {
    public static Scope of(
            List<String> clusters, @Nullable Set<ServiceId> only, Set<ServiceId> remembered, boolean audit) {
        return new Scope(clusters, only, remembered, audit, null, List.of());
    }

    Stream<ServiceId> expectedIn(String cluster) {
        return (only != null ? only : remembered)
                .stream().filter(id -> id.cluster().equals(cluster)).sorted();
    }
}
