package io.leasewatch.core.rollout;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Trial;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A service that took a change, as a member of its wave.
 *
 * @param restarting whether a remedy of ours is under way in it, or was given up on while it was not steady
 * @param inLine whether its next remedy waits for other services
 * @param resetAt when an operator dismissed its failure
 */
record Member(
        ServiceId id,
        Trial trial,
        boolean restarting,
        boolean inLine,
        @Nullable Instant resetAt) {
    /** After the canary, a service that can neither prove a change nor fail with it holds up its wave for this long. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(30);

    static Member of(ServiceState state, Trial trial, List<Control> controls) {
        Trial.Failure failure = trial.failure();
        return new Member(
                state.id(),
                trial,
                state.claim() != null || state.failures().unsettled(),
                state.held() != null && state.held().place() != null,
                failure == null
                        ? null
                        : Control.inForce(controls, Control.Kind.RESET, state.id(), Instant.MIN)
                                .map(Control::at)
                                .filter(failure.at()::isBefore)
                                .orElse(null));
    }

    boolean failed() {
        return trial.failure() != null && resetAt == null;
    }

    boolean trying() {
        return trial.failure() == null && trial.provenAt() == null;
    }

    /**
     * A service that was sick before it took the change, or that waits halfway for a sick one of its group, may never prove it, so it
     * holds others up only for a while. One that was down does not hold up a service that is well, which is the better canary.
     */
    boolean provesNothing(boolean askerIsWell, Instant now) {
        return trying()
                && (!trial.before().well() || (inLine && !restarting))
                && trial.soakingSince() == null
                && ((askerIsWell && trial.before().down()) || overdue(now));
    }

    boolean stuck(Instant now) {
        return !restarting && trial.soakingSince() == null && overdue(now);
    }

    private boolean overdue(Instant now) {
        return Times.reached(trial.taking().at().plus(LONGEST_WAIT), now);
    }
}
