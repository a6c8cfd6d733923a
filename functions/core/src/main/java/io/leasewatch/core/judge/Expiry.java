package io.leasewatch.core.judge;

import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * When a credential ends.
 *
 * @param at when it ends if nobody renews it
 * @param ceiling when it ends whatever is done, if that is known
 * @param lookAgainAt when a look would tell something new: a renewal is late, or the lead time begins
 */
public record Expiry(
        Instant issuedAt,
        Instant at,
        @Nullable Instant ceiling,
        @Nullable Instant lookAgainAt) {
    /** The lead time never exceeds half a credential's life, or a new one would be stale at birth. */
    static Instant actBy(Instant issuedAt, Instant end, Duration lead) {
        return end.minus(Times.min(lead, Duration.between(issuedAt, end).dividedBy(2)));
    }

    /** For what can't be renewed: Agent replaces such a credential by 95% of its life. */
    static Instant replacedBy(Instant issuedAt, Instant end) {
        return end.minus(Duration.between(issuedAt, end).dividedBy(20));
    }
}
