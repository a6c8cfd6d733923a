package io.leasewatch.core.compare;

import java.util.Map;

/**
 * What sweeps have learned of a service's leases, in seconds, by the path that issues them.
 *
 * @param grants the TTL that a renewal usually gives
 * @param margins how long before the end the client renews, where it does so late
 */
public record LeaseHabits(Map<String, Long> grants, Map<String, Long> margins) {
    public static final LeaseHabits NONE = new LeaseHabits(Map.of(), Map.of());
}
