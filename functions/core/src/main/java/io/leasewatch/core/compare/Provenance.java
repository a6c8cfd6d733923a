package io.leasewatch.core.compare;

import io.leasewatch.core.source.Answer;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which value a task holds, and how that compares with what a new task would get. A time that is in doubt is early.
 *
 * @param writtenAt when a value that tasks share was written or rotated, if that is known
 * @param issuedAt when a lease was issued, if Vault said
 * @param version absent unless it is a KV v2 version. One that is inferred is the oldest that the task can hold
 */
public record Provenance(
        Currency currency,
        @Nullable Instant writtenAt,
        @Nullable Instant issuedAt,
        @Nullable Integer version) {
    static final Provenance OWN = of(Currency.OWN, null);

    public enum Currency {
        /** Each task gets its own, as with a lease or a certificate. */
        OWN,
        /** A new task would get the same, since nobody has changed it. */
        CURRENT,
        /** A new task would get the same, since it asks for this version, or is given the same copy. */
        PINNED,
        SUPERSEDED,
        UNKNOWN;

        /** For a shared value whose source did not say which one is current. */
        static Currency without(Answer answer) {
            return answer instanceof Answer.Absent ? SUPERSEDED : UNKNOWN;
        }
    }

    static Provenance of(Currency currency, @Nullable Instant writtenAt) {
        return new Provenance(currency, writtenAt, null, null);
    }
}
