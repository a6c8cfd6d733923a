package io.leasewatch.core.state;

import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;

/**
 * An operator's order to replace the tasks that held a secret at one time.
 *
 * @param at only a task that was created before this, and holds something that it took before this, is replaced
 * @param urgent whether the services of those tasks are expedited while they have any
 */
public record ReplaceRequest(String path, Instant at, Instant until, boolean urgent, String by, String reason) {
    /** A request lasts this long, so that it outlasts a pause or a wait for a restart window. */
    public static final Duration LIFE = Duration.ofDays(30);

    public boolean ended(Instant now) {
        return Times.reached(until, now);
    }
}
