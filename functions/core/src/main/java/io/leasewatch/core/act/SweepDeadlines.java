package io.leasewatch.core.act;

import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.text.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;

/**
 * The time that one sweep has, and the deadline of each of its steps.
 *
 * @param by who is sweeping, for the history
 * @param owner unique to this sweep
 * @param end when the caller will be killed, or must have returned
 */
public record SweepDeadlines(String by, String owner, Instant start, Instant end) {
    /** The lock outlasts the sweep by this much, to allow for clock skew and for a call that is already in flight. */
    private static final Duration MARGIN = Duration.ofSeconds(10);
    /** ECS may take this long to show the effect of a call. */
    private static final Duration VISIBLE = Duration.ofSeconds(20);

    private static final Duration SHORTEST_CALL = Duration.ofSeconds(5);

    /** Fetching pending results ends early, to leave time for the look. */
    public Instant collectUntil() {
        return start.plus(length().dividedBy(8));
    }

    /** Looking ends early enough to leave time for acting on what was seen. */
    public Instant lookUntil() {
        return end.minus(Times.min(length().multipliedBy(3).dividedBy(10), Duration.ofMinutes(1)));
    }

    /** The reads that a plan depends on get half of what looking leaves for acting. */
    public Instant planUntil() {
        return lookUntil().plus(Duration.between(lookUntil(), actUntil()).dividedBy(2));
    }

    /** Nothing is claimed or called after this, so that the outcomes can still be recorded. */
    public Instant actUntil() {
        return end.minus(Times.min(length().dividedBy(8), Duration.ofSeconds(8)));
    }

    /** Nothing is stored or announced after this, so that the lock can still be freed. */
    public Instant storeUntil() {
        return end.minus(Duration.between(actUntil(), end).dividedBy(2));
    }

    /** The time after this is left to the caller, to send wake-ups and metrics. */
    public Instant unlockBy() {
        return end.minus(Duration.between(actUntil(), end).dividedBy(4));
    }

    public Instant lockedUntil() {
        return end.plus(MARGIN);
    }

    public Instant answerBy() {
        return lockedUntil().plus(VISIBLE);
    }

    /** One call about a restart gets half of the time that is left for acting, so that one that hangs leaves time for others. */
    Deadline forOneCall(Clock clock) {
        Duration left = Duration.between(clock.instant(), actUntil());
        return Deadline.in(Times.min(left, Times.max(left.dividedBy(2), SHORTEST_CALL)), clock);
    }

    Outcome restartCall(Clock clock, Supplier<Outcome> call) {
        return Times.reached(actUntil(), clock.instant())
                ? Outcome.neverStarted("the sweep ran out of time")
                : forOneCall(clock).call(call);
    }

    private Duration length() {
        return Duration.between(start, end);
    }
}
