package io.leasewatch.adapters.ssm;

import java.time.Duration;

/** A moment on the monotonic clock. */
record Deadline(long nanoTime) {
    static Deadline in(Duration time) {
        return new Deadline(System.nanoTime() + time.toNanos());
    }

    Duration left() {
        return Duration.ofNanos(Math.max(0, nanoTime - System.nanoTime()));
    }

    boolean passed() {
        return left().isZero();
    }

    /** This moment, or {@code time} from now if that is sooner. */
    Deadline orIn(Duration time) {
        return left().compareTo(time) <= 0 ? this : in(time);
    }
}
