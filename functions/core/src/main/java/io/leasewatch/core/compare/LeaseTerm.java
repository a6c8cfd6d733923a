package io.leasewatch.core.compare;

import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The term of a lease or a token, and whether it is about to end.
 *
 * @param usualGrant the TTL that a renewal usually gives; a shorter one means that max_ttl has been reached
 * @param maxTtlExact whether {@code maxTtl} is known to be the only limit, so that a shorter renewal shows nothing
 * @param renewMargin how long before the end the client renews, if it does so later than Vault Agent would
 */
public record LeaseTerm(
        Answer.Term term,
        @Nullable Duration usualGrant,
        @Nullable Duration maxTtl,
        boolean maxTtlExact,
        @Nullable Duration renewMargin) {
    /** An expiry that is limited by max_ttl still moves by a fraction of a second at each renewal. */
    private static final Duration TOLERANCE = Duration.ofMillis(1500);
    /** The time allowed for a receipt to reach us after the Agent has rendered. */
    private static final Duration RECEIPT_TIME = Duration.ofSeconds(5);
    /** The most time allowed for a renewal that a client has begun. */
    private static final Duration RENEWAL_TIME = Duration.ofSeconds(10);

    /** Whether the term still has its first TTL. The Agent renews a new lease at once, which does not count. */
    static boolean onFirstGrant(Answer.Term term) {
        return Duration.between(term.issuedAt(), term.startedAt()).compareTo(TOLERANCE) <= 0;
    }

    @Nullable
    Instant ceiling() {
        boolean shrunk = !maxTtlExact
                && usualGrant != null
                && !onFirstGrant(term)
                && usualGrant.minus(term.grant()).compareTo(TOLERANCE) > 0;
        if (!term.renewable() || shrunk) {
            return term.expiresAt();
        }
        return maxTtl == null ? null : term.issuedAt().plus(maxTtl);
    }

    /** Present once the term ends within the lead time, and is at its ceiling or overdue for renewal. */
    Optional<Due> ending(Duration lead, Instant now) {
        Instant overdue = overdueFrom(lead);
        if (term.renewable() && term.seenAt().isAfter(overdue)) {
            return Optional.of(new Due(term.expiresAt(), overdue, null, renderBy(now), false, null));
        }
        Instant ceiling = ceiling();
        if (ceiling == null || now.isBefore(Expiry.actBy(term.issuedAt(), ceiling, lead))) {
            return Optional.empty();
        }
        // A max_ttl that was lowered under a lease takes effect only at its next renewal.
        Instant deadline = ceiling.isAfter(term.seenAt()) ? ceiling : term.expiresAt();
        return Optional.of(
                new Due(deadline, Expiry.actBy(term.issuedAt(), ceiling, lead), null, renderBy(now), false, null));
    }

    boolean overdue() {
        return term.seenAt().isAfter(renewedBy());
    }

    /** Whether a renewal would add nothing. */
    boolean atCeiling() {
        Instant ceiling = ceiling();
        return ceiling != null && !ceiling.isAfter(term.expiresAt().plus(TOLERANCE));
    }

    Expiry expiry(Duration lead) {
        Instant ceiling = ceiling();
        Instant late = overdueFrom(lead);
        Instant next = ceiling == null ? late : Times.min(late, Expiry.actBy(term.issuedAt(), ceiling, lead));
        return new Expiry(term.issuedAt(), term.expiresAt(), ceiling, next);
    }

    /**
     * From when a new lookup could show something that matters: a renewal that is late, or the lead time before its
     * ceiling. A ceiling that we don't know exactly can be as early as the end of this term.
     */
    public Instant mayChangeFrom(Duration lead) {
        Instant ceiling = ceiling();
        Instant from = maxTtlExact
                ? renewedBy()
                : Times.min(renewedBy(), Expiry.actBy(term.issuedAt(), term.expiresAt(), lead));
        return ceiling == null ? from : Times.min(from, Expiry.actBy(term.issuedAt(), ceiling, lead));
    }

    private Instant overdueFrom(Duration lead) {
        return Times.max(renewedBy(), term.expiresAt().minus(lead));
    }

    /** A healthy Agent renews by 75% of each grant. A client with a margin is given a moment to make its call. */
    private Instant renewedBy() {
        if (renewMargin == null) {
            return term.after(80);
        }
        Duration moment = Times.min(renewMargin.dividedBy(2), RENEWAL_TIME);
        return Times.max(term.after(80), term.expiresAt().minus(renewMargin).plus(moment));
    }

    private Instant renderBy(Instant now) {
        if (!term.renewable()) {
            return Expiry.replacedBy(term.issuedAt(), term.expiresAt());
        }
        Instant by = Times.min(Times.max(renewedBy(), term.after(75).plus(RECEIPT_TIME)), term.expiresAt());
        // The term is as Vault gave it a moment ago. The Agent may have renewed since, so that time is added.
        return by.plus(Duration.between(term.seenAt(), now));
    }
}
