package io.leasewatch.core.fleet;

import java.time.Duration;

/**
 * The waits that a service's deployment configuration adds to the time that its new tasks take to start.
 *
 * @param name such as {@code linear}, for messages
 * @param shift how long the old tasks still get traffic
 * @param bake how long they then run without traffic. They still use their credentials, and a rollback returns to them
 * @param pause the longest that its pause hooks can wait for someone to continue the deployment
 */
public record Strategy(String name, Duration shift, Duration bake, Duration pause) {
    public static final Strategy ROLLING = new Strategy("rolling", Duration.ZERO, Duration.ZERO, Duration.ZERO);

    /** How long the old tasks outlive the start of the new ones, if nobody keeps a pause hook waiting. */
    public Duration overlap() {
        return shift.plus(bake);
    }

    public Duration longestOverlap() {
        return overlap().plus(pause);
    }
}
