package io.leasewatch.core.call;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.text.Times;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Keeps one silent system from using up a step of a sweep. A call gets a sixth of the step's time, and a system whose unanswered
 * calls add up to a quarter of it is not waited for again.
 */
public final class CallBudget {
    /** A cold client needs this long, however short the step is. */
    private static final Duration SHORTEST_CALL = Duration.ofSeconds(5);

    /** The step ran out of time, which is no fault of the system that was being called. */
    public static final class OutOfTime extends Unavailable {
        private static final long serialVersionUID = 1L;

        public OutOfTime() {
            super("time ran out; raise SweepTimeout, SweepMemory or EcsRateShare");
        }
    }

    private final Clock clock;
    private final Duration longestCall;
    private final Duration mostWasted;
    private final Map<String, Duration> wasted = new ConcurrentHashMap<>();

    public CallBudget(Duration time, Clock clock) {
        this.clock = clock;
        this.longestCall = Times.max(time.dividedBy(6), SHORTEST_CALL);
        this.mostWasted = Times.max(time.dividedBy(4), SHORTEST_CALL);
    }

    public Duration longestCall() {
        return longestCall;
    }

    /** For a call that fails by throwing. */
    public <T> T call(String system, Supplier<T> call) {
        return call(system, call, result -> false);
    }

    public void run(String system, Runnable call) {
        call(system, () -> {
            call.run();
            return system;
        });
    }

    /**
     * A system that has been given up on is still called, with no time, so that its adapter can answer from its cache.
     *
     * @throws OutOfTime if the caller's own deadline came first
     */
    public <T> T call(String system, Supplier<T> call, Predicate<T> failed) {
        checkTime();
        boolean givenUp = wasted.getOrDefault(system, Duration.ZERO).compareTo(mostWasted) >= 0;
        Deadline deadline = Deadline.in(givenUp ? Duration.ZERO : longestCall, clock);
        T result;
        try {
            result = deadline.call(call);
        } catch (Unavailable e) {
            noteFailure(system, deadline);
            throw e;
        }
        if (failed.test(result)) {
            noteFailure(system, deadline);
        }
        return result;
    }

    private void noteFailure(String system, Deadline deadline) {
        checkTime();
        if (deadline.passed()) {
            wasted.merge(system, longestCall, (sum, more) -> Times.min(sum.plus(more), mostWasted));
        }
    }

    private static void checkTime() {
        if (Deadline.current().passed()) {
            throw new OutOfTime();
        }
    }
}
