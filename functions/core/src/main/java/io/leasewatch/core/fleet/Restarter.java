package io.leasewatch.core.fleet;

import io.leasewatch.core.reload.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The calls that replace tasks. None of those that change something throws: it is delivered, never started (throttled), failed
 * (refused), or unknown. Those that would do harm if they were repeated go out once.
 */
public interface Restarter {
    Outcome redeploy(ServiceId service);

    Outcome stop(String cluster, String taskArn, String reason);

    /** Sets the desired count. ECS takes no condition on the old one. */
    Outcome scale(ServiceId service, int count);

    /** @param ends when the protections end that ECS is known to have set, even if others failed */
    record Protected(Outcome outcome, Set<Instant> ends) {}

    /** Keeps the tasks from a scale-in for this many whole minutes, in place of any protection that they have. */
    Protected protect(String cluster, List<String> taskArns, Duration length);

    Outcome release(String cluster, List<String> taskArns);

    /**
     * By task ARN, when each scale-in protection ends. That is {@link Instant#MAX} if ECS would not say.
     *
     * @throws io.leasewatch.core.Unavailable if ECS does not answer
     */
    Map<String, Instant> protections(String cluster, List<String> taskArns);
}
