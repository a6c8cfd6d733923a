package io.leasewatch.core.state;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How a service restarts.
 *
 * @param rounds when each of its recent rounds of restarts began
 * @param rollout how long a restart takes; absent until one has been timed
 * @param groups its restart groups, stored so that a sweep of a few services can find the other members
 */
public record Restarts(List<Instant> rounds, @Nullable Duration rollout, Set<String> groups) {
    public static final Restarts NONE = new Restarts(List.of(), null, Set.of());

    public Restarts withRounds(List<Instant> updated) {
        return new Restarts(updated, rollout, groups);
    }

    public Restarts withRollout(Duration updated) {
        return new Restarts(rounds, updated, groups);
    }

    public Restarts withGroups(Set<String> updated) {
        return new Restarts(rounds, rollout, updated);
    }

    public Restarts withGroupsAmong(Set<String> known) {
        Set<String> kept = new TreeSet<>(groups);
        kept.retainAll(known);
        return withGroups(kept);
    }
}
