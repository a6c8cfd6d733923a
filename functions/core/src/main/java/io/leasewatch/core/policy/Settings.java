package io.leasewatch.core.policy;

import io.leasewatch.core.reload.Route;
import java.util.List;
import java.util.Set;

/**
 * What the stack, or a command line, is set to.
 *
 * @param clusters empty for all
 * @param enforcing false in observe mode
 * @param budget how many services may be restarting at once
 * @param routes those that were opted in to
 */
public record Settings(List<String> clusters, boolean enforcing, int budget, Set<Route> routes) {
    public static final int DEFAULT_BUDGET = 5;

    public boolean covers(String cluster) {
        return clusters.isEmpty() || clusters.contains(cluster);
    }
}
