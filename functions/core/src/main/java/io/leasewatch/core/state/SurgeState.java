package io.leasewatch.core.state;

import io.leasewatch.core.reload.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How far a surge has got. The one call of its claim raises the desired count, and the later steps are kept here.
 *
 * @param from the desired count before it
 * @param to the desired count while the new tasks start
 * @param digests by container, the images that the old tasks run
 * @param protectedUntil when the protections that leasewatch has set end. ECS does not say who protected a task, so a
 *     protection is ours only if it ends at exactly one of these times
 * @param settledAt since when the count is not ours to change: it is lowered, was never raised, or was set by someone else
 * @param undo present once the new tasks are to go, and not the old ones
 * @param told whether the owner has been asked to lower the count
 */
public record SurgeState(
        int from,
        int to,
        Map<String, Set<String>> digests,
        Set<Instant> protectedUntil,
        @Nullable Step step,
        @Nullable Instant settledAt,
        List<String> retiring,
        @Nullable Undo undo,
        boolean told) {
    /**
     * The latest step after the raise. It is stored before its calls are made.
     *
     * @param answerBy after this time, its calls can no longer be in flight
     * @param lowers whether it lowers the count, besides setting and lifting protection
     * @param outcome absent until it is recorded, which may be never
     */
    public record Step(
            Instant answerBy, boolean lowers, @Nullable Outcome outcome) {}

    /** @param failed whether it counts as a failed attempt */
    public record Undo(String why, boolean failed) {}

    public static SurgeState of(int from, int to, Map<String, Set<String>> digests) {
        return new SurgeState(from, to, digests, Set.of(), null, null, List.of(), null, false);
    }

    public SurgeState withProtectedUntil(Set<Instant> updated) {
        return new SurgeState(from, to, digests, updated, step, settledAt, retiring, undo, told);
    }

    public SurgeState withStep(Step updated) {
        return new SurgeState(from, to, digests, protectedUntil, updated, settledAt, retiring, undo, told);
    }

    public SurgeState withSettledAt(Instant updated) {
        return new SurgeState(from, to, digests, protectedUntil, step, updated, retiring, undo, told);
    }

    /** @param arns the tasks that lowering the count is meant to stop */
    public SurgeState withRetiring(List<String> arns) {
        return new SurgeState(from, to, digests, protectedUntil, step, settledAt, arns, undo, told);
    }

    /** The first reason stands. */
    public SurgeState withUndo(Undo reason) {
        return new SurgeState(
                from, to, digests, protectedUntil, step, settledAt, retiring, undo == null ? reason : undo, told);
    }

    public SurgeState withOwnerTold() {
        return new SurgeState(from, to, digests, protectedUntil, step, settledAt, retiring, undo, true);
    }
}
