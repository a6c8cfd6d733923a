package io.leasewatch.core.scan;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Task;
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
 * @param bookmark where to begin; absent unless the last full sweep could not finish
 * @param urgent services to read before that, in this order
 */
public record Scope(
        Purpose purpose,
        List<String> clusters,
        @Nullable Set<ServiceId> only,
        Set<ServiceId> remembered,
        @Nullable Bookmark bookmark,
        List<ServiceId> urgent) {
    public enum Purpose {
        SWEEP,
        /** It takes nothing from memory, and makes extra calls to explain what it finds. */
        AUDIT,
        /** Like an audit, but it is also about tasks that are starting, draining or stopped, and about what is not watched. */
        HOLDERS
    }

    public static Scope of(Purpose purpose, List<String> clusters, Set<ServiceId> remembered) {
        return new Scope(purpose, clusters, null, remembered, null, List.of());
    }

    /** For a sweep of these services alone. */
    public static Scope only(Set<ServiceId> services) {
        return new Scope(
                Purpose.SWEEP,
                services.stream().map(ServiceId::cluster).distinct().toList(),
                services,
                Set.of(),
                null,
                List.of());
    }

    public boolean audit() {
        return purpose != Purpose.SWEEP;
    }

    public boolean holders() {
        return purpose == Purpose.HOLDERS;
    }

    /** Whether the task belongs in the result. A sweep can do nothing for one that is stopping. */
    boolean includes(Task task) {
        return task.status() != Task.Status.STOPPING || holders();
    }

    /** Whether what an included task holds is read. */
    boolean judges(Task task) {
        return task.running() || holders();
    }

    Stream<ServiceId> expectedIn(String cluster) {
        return (only != null ? only : remembered)
                .stream().filter(id -> id.cluster().equals(cluster)).sorted();
    }
}
