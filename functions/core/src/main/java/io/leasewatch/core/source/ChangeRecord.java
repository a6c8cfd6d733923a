package io.leasewatch.core.source;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What our sweeps have seen of a source that keeps no usable history: KV v1, and injected secrets.
 *
 * @param changedAfter with {@code changedBy}, the bounds of when this version became current; absent if not known
 * @param unknownBefore a read before this time may have been of another version
 */
public record ChangeRecord(
        Answer.Current current,
        Instant lookedAt,
        @Nullable Instant changedAfter,
        @Nullable Instant changedBy,
        @Nullable Instant unknownBefore) {
    /** Adds what this sweep saw. The result equals the prior change record when there is nothing new to store, except once a
     * day: a change record that has not been written for long is taken to be unused. */
    public static ChangeRecord after(@Nullable ChangeRecord prior, Answer.Current current, Instant now) {
        Instant touched = current.touchedAt();
        if (prior == null || !prior.current.keyId().equals(current.keyId())) {
            Instant changed = current.changedAt();
            return new ChangeRecord(
                    current, now, changed, changed, changed == null ? now : current.doubtful() ? touched : null);
        }
        if (!prior.current.version().equals(current.version())) {
            // An edit from before our last sweep can't be this change. A rollback may leave the edit time as it was.
            boolean dated = touched != null && touched.isAfter(prior.lookedAt);
            return new ChangeRecord(current, now, dated ? touched : prior.lookedAt, dated ? touched : now, null);
        }
        if (touched != null && prior.current.equals(current) && now.isBefore(prior.lookedAt.plus(Duration.ofDays(1)))) {
            return prior;
        }
        return new ChangeRecord(current, now, prior.changedAfter, prior.changedBy, prior.unknownBefore);
    }
}
