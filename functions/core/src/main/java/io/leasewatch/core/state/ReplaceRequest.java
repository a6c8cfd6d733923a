package io.leasewatch.core.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An operator's order to replace the tasks that held a secret at one time.
 *
 * @param at only a task that was created before this, and holds something from before the {@link #cutoff}, is replaced
 * @param urgent whether the services of those tasks are expedited while they have any
 * @param before absent if it is the same as {@code at}
 */
public record ReplaceRequest(
        String path,
        Instant at,
        Instant until,
        boolean urgent,
        String by,
        String reason,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Instant before) {
    /** A request lasts this long, so that it outlasts a pause or a wait for a restart window. */
    public static final Duration LIFE = Duration.ofDays(30);

    /** What was issued or written before this has leaked. */
    public Instant cutoff() {
        return before == null ? at : before;
    }

    public boolean ended(Instant now) {
        return Times.reached(until, now);
    }
}
