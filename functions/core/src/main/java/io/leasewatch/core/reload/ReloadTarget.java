package io.leasewatch.core.reload;

import org.jspecify.annotations.Nullable;

/**
 * One container of one task, and the route to it.
 *
 * @param cluster the cluster's name
 * @param runtimeId the container's Docker id
 * @param instanceId the EC2 instance or SSM managed node; present when the route is Run Command
 */
public record ReloadTarget(
        Route route,
        String cluster,
        String taskArn,
        String container,
        String runtimeId,
        @Nullable String instanceId) {}
