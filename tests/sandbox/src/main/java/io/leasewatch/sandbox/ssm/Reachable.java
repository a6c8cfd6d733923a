package io.leasewatch.sandbox.ssm;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A running container, as the agents see it.
 *
 * @param instanceId its host, unless it is on Fargate
 * @param pid its first process, as this machine numbers it. Nothing is run inside a container that shares this
 *     machine's PID namespace.
 */
public record Reachable(
        String cluster,
        String taskArn,
        String name,
        String runtimeId,
        @Nullable String instanceId,
        boolean execEnabled,
        long pid,
        Map<String, String> environment) {

    String taskId() {
        return taskArn.substring(taskArn.lastIndexOf('/') + 1);
    }

    /** Session Manager's name for the container. */
    public String target() {
        return "ecs:" + cluster + "_" + taskId() + "_" + runtimeId;
    }
}
