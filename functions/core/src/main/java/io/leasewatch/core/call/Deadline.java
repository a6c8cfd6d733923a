package io.leasewatch.core.call;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.function.Supplier;

/**
 * When the outside calls of the current thread must have ended, with their retries and the bodies of their replies.
 *
 * <p>It belongs to the thread, and is not an argument of each port, so that no adapter can forget to pass it on. The
 * code that sends to AWS and to Vault reads it, and the workers hand it to their threads. A call that is cut off fails
 * like any other that got no answer.
 */
public final class Deadline {
    public static final Deadline NONE = new Deadline(Instant.MAX, Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));

    private static final ThreadLocal<Deadline> CURRENT = ThreadLocal.withInitial(() -> NONE);

    private final Instant at;
    private final Clock clock;

    private Deadline(Instant at, Clock clock) {
        this.at = at;
        this.clock = clock;
    }

    public static Deadline current() {
        return CURRENT.get();
    }

    /** That time, or the current deadline if it is sooner: a step can't give itself more time than its caller has. */
    public static Deadline at(Instant time, Clock clock) {
        Deadline current = current();
        return time.isBefore(current.at) ? new Deadline(time, clock) : current;
    }

    /** That long from now, or the current deadline if it is sooner. */
    public static Deadline in(Duration time, Clock clock) {
        return at(clock.instant().plus(time), clock);
    }

    /** The end of this fraction of the time that is left, for a step that must leave some to the next. */
    public Deadline share(int numerator, int denominator) {
        if (at.equals(NONE.at)) {
            return this;
        }
        Instant now = clock.instant();
        Duration share = Duration.between(now, at).multipliedBy(numerator).dividedBy(denominator);
        return share.isNegative() ? this : new Deadline(now.plus(share), clock);
    }

    /** Does the work with this as the current deadline. */
    public <T> T call(Supplier<T> work) {
        Deadline before = current();
        CURRENT.set(this);
        try {
            return work.get();
        } finally {
            CURRENT.set(before);
        }
    }

    public void run(Runnable work) {
        call(() -> {
            work.run();
            return this;
        });
    }

    /** The time that is left, which is never negative and never more than {@code most}. */
    public Duration left(Duration most) {
        Instant now = clock.instant();
        if (!now.isBefore(at)) {
            return Duration.ZERO;
        }
        return now.plus(most).isBefore(at) ? most : Duration.between(now, at);
    }

    public boolean passed() {
        return !clock.instant().isBefore(at);
    }
}
