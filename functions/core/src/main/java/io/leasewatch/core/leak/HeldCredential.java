package io.leasewatch.core.leak;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One lease, certificate or value that a task has.
 *
 * @param spellings every path that means its source
 * @param held which one it is, in words
 * @param version absent unless it is a KV v2 version whose number is known
 * @param takenAt the earliest time at which the task can have taken it
 * @param writtenAt when a value that tasks share was written or rotated, if that is known
 */
record HeldCredential(
        CredentialCheck.Kind kind,
        String source,
        Set<String> spellings,
        String held,
        @Nullable Integer version,
        @Nullable String serial,
        Instant takenAt,
        Currency currency,
        @Nullable Instant writtenAt) {

    /** How it compares with what a new task would get. */
    enum Currency {
        /** Each task gets its own, as with a lease or a certificate. */
        OWN,
        /** A new task would get the same, since nobody has changed it. */
        CURRENT,
        /** A new task would get the same, since it asks for this version, or is given the same copy. */
        PINNED,
        SUPERSEDED,
        UNKNOWN
    }

    /**
     * Whether it dates from before this time. A task that took an old version later, because it is pinned or started just
     * before the new one was written, has what was taken before.
     */
    boolean datesFromBefore(Instant time) {
        if (takenAt.isBefore(time)) {
            return true;
        }
        return switch (currency) {
            case PINNED -> writtenBefore(time);
            case SUPERSEDED -> writtenAt == null || writtenBefore(time);
            case OWN, CURRENT, UNKNOWN -> false;
        };
    }

    /** Whether it was taken since this time, and yet may be an old version. */
    boolean mayDateFromBefore(Instant time) {
        return switch (currency) {
            case PINNED -> writtenAt == null;
            case UNKNOWN -> writtenAt == null || writtenBefore(time);
            case OWN, CURRENT, SUPERSEDED -> false;
        };
    }

    boolean writtenBefore(Instant time) {
        return writtenAt != null && writtenAt.isBefore(time);
    }

    HeldCredential as(Currency other, @Nullable Instant written) {
        return new HeldCredential(kind, source, spellings, held, version, serial, takenAt, other, written);
    }

    /** The same, where the evidence shows that the task had it by this time. */
    HeldCredential takenBy(Instant time) {
        return new HeldCredential(
                kind, source, spellings, held, version, serial, Times.min(takenAt, time), currency, writtenAt);
    }
}
