package io.leasewatch.core.restart;

import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.SurgeState;
import java.util.List;

/** Tells the owner of a service that leasewatch has made larger, and can't make smaller again. */
public final class StrandedSurge {
    private StrandedSurge() {}

    /** The state with the message, unless there is no such surge or the owner has been told. */
    public static ServiceState told(ServiceState state, String why, EventStamp stamp) {
        Claim claim = state.claim();
        SurgeState surge = claim == null ? null : claim.surge();
        if (claim == null || surge == null || surge.settledAt() != null || surge.told()) {
            return state;
        }
        String problem = "leasewatch raised its desired count from %d to %d for a restart, and can't set it back: %s"
                .formatted(surge.from(), surge.to(), why);
        String advice =
                "if the count is still %d, run: aws ecs update-service --cluster %s --service %s --desired-count %d"
                        .formatted(surge.to(), state.id().cluster(), state.id().name(), surge.from());
        return state.withClaim(claim.withSurge(surge.withOwnerTold()))
                .withEvent(stamp.event(
                        Event.Type.ACTION_FAILED,
                        state.id(),
                        Event.Subject.of(claim),
                        List.of(),
                        problem + "; " + advice));
    }
}
