package io.leasewatch.core.finding;

import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * When a credential ends.
 *
 * @param at when it ends if nobody renews it
 * @param ceiling when it ends even if it is renewed, if that is known
 * @param lookAgainAt when to check it again, because a renewal would be late or the lead time begins
 */
public record Expiry(
        Instant issuedAt,
        Instant at,
        @Nullable Instant ceiling,
        @Nullable Instant lookAgainAt) {
    /** The lead time is limited to half of a credential's life. Otherwise a short-lived one would be stale when new. */
    public static Instant actBy(Instant issuedAt, Instant end, Duration lead) {
        return end.minus(Times.min(lead, Duration.between(issuedAt, end).dividedBy(2)));
    }

    /** When the Agent will have replaced a credential that can't be renewed: by 95% of its life. */
    public static Instant replacedBy(Instant issuedAt, Instant end) {
        return end.minus(Duration.between(issuedAt, end).dividedBy(20));
    }
}
