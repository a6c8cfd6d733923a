package io.leasewatch.core.world;

import io.leasewatch.core.state.Action;
import java.time.Instant;

/**
 * A call of the watchdog's that reached ECS or a container.
 *
 * @param task absent for a redeploy
 */
public record Act(Instant at, Action action, EcsService service, EcsTask task) {
    @Override
    public String toString() {
        return action + " " + (task == null ? service : task);
    }
}
