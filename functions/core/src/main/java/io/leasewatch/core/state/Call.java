package io.leasewatch.core.state;

import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.reload.ReloadTarget;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call that a claim makes: a redeploy of the service, or a stop or a reload of one task.
 *
 * @param taskArn absent for a redeploy
 * @param outcome absent until it is recorded, which may be never
 * @param settledAt when the outcome was recorded
 */
public record Call(
        @Nullable String taskArn,
        @Nullable Reload reload,
        @Nullable Outcome outcome,
        @Nullable Instant settledAt) {
    /** A reload command, and the deliveries to record once it has reached the container. */
    public record Reload(ReloadTarget destination, Command command, List<Delivery> deliveries, boolean wasUnhealthy) {}

    /** Returns this call with its outcome. A script's output is left out, because only the history may hold it. */
    public Call settled(Outcome result, Instant now) {
        return new Call(
                taskArn,
                reload,
                new Outcome(result.status(), result.detail(), result.exitCode(), null, result.ticket()),
                now);
    }

    /** Whether nobody has learned if the call was made. */
    public boolean unanswered() {
        return outcome == null || is(Outcome.Status.UNKNOWN);
    }

    /** Whether its result may still arrive. */
    public boolean awaited() {
        return outcome != null && outcome.ticket() != null;
    }

    public boolean is(Outcome.Status status) {
        return outcome != null && outcome.status() == status;
    }
}
