package io.leasewatch.core.rollout;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Claim;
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
 * @param busyElsewhere whether the remedy that is under way is for something else, such as a lease
 * @param resetAt when an operator dismissed its failure
 */
record Member(
        ServiceId id,
        Trial trial,
        boolean restarting,
        boolean inLine,
        boolean busyElsewhere,
        @Nullable Instant resetAt) {
    /** After the canary, a service that can neither prove a change nor fail with it holds up its wave for this long. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(30);

    static Member of(ServiceState state, String source, Trial trial, List<Control> controls) {
        Claim claim = state.claim();
        Trial.Failure failure = trial.failure();
        return new Member(
                state.id(),
                trial,
                claim != null || state.failures().unsettled(),
                state.held() != null && state.held().place() != null,
                claim != null
                        && claim.goal().changes().stream()
                                .noneMatch(change -> change.source().equals(source)),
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
     * A service that was sick before it took the change, that waits halfway for a sick one of its group, or that keeps restarting
     * for something else may never prove it, so it holds others up only for a while. One that was down does not hold up a service that is well, which is the better canary.
     */
    boolean provesNothing(boolean askerIsWell, Instant now) {
        return trying()
                && (!trial.before().well() || (inLine && !restarting) || busyElsewhere)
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
