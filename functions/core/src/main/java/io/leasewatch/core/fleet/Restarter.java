package io.leasewatch.core.fleet;

import io.leasewatch.core.reload.Outcome;

/**
 * Replaces tasks. Neither call is idempotent, so each goes out once, and neither throws: it is delivered, never started
 * (throttled), failed (refused), or unknown.
 */
public interface Restarter {
    Outcome redeploy(ServiceId service);

    Outcome stop(String cluster, String taskArn, String reason);
}
