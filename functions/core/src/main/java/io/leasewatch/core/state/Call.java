package io.leasewatch.core.state;

import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.Destination;
import io.leasewatch.core.reload.Outcome;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call of a claim.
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
    /** A command, and what its delivery proves. */
    public record Reload(Destination destination, Command command, List<Delivery> deliveries, boolean wasUnhealthy) {}

    /** A script's output is left out: it goes to the history alone. */
    public Call settled(Outcome result, Instant now) {
        return new Call(
                taskArn,
                reload,
                new Outcome(result.status(), result.detail(), result.exitCode(), null, result.ticket()),
                now);
    }

    public boolean is(Outcome.Status status) {
        return outcome != null && outcome.status() == status;
    }
}
