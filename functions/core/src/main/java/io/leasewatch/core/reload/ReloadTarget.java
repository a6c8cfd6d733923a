package io.leasewatch.core.reload;

import com.fasterxml.jackson.annotation.JsonAlias;
import org.jspecify.annotations.Nullable;

/**
 * One container of one task, and the route to it.
 *
 * @param cluster the cluster's name
 * @param runtimeId the container's Docker id
 * @param address what its route needs beside these: the host's id for Run Command, and the task's role for an order
 */
public record ReloadTarget(
        Route route,
        String cluster,
        String taskArn,
        String container,
        String runtimeId,
        @JsonAlias("instanceId") @Nullable String address) {}
