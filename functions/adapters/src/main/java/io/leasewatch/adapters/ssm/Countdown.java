package io.leasewatch.adapters.ssm;

import java.time.Duration;

/** A moment on the monotonic clock. */
record Countdown(long nanoTime) {
    static Countdown in(Duration time) {
        return new Countdown(System.nanoTime() + time.toNanos());
    }

    Duration left() {
        return Duration.ofNanos(Math.max(0, nanoTime - System.nanoTime()));
    }

    boolean passed() {
        return left().isZero();
    }

    /** This moment, or {@code time} from now if that is sooner. */
    Countdown orIn(Duration time) {
        return left().compareTo(time) <= 0 ? this : in(time);
    }
}
