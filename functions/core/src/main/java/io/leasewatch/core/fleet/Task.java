package io.leasewatch.core.fleet;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One task as ECS describes it.
 *
 * @param roleOverride the task role, if it was replaced when the task was started
 * @param hostArn the container instance; absent on Fargate
 */
public record Task(
        String arn,
        ServiceId service,
        String definitionArn,
        Status status,
        Health health,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable String roleOverride,
        @Nullable String hostArn,
        boolean execEnabled,
        List<Container> containers) {
    public enum Status {
        STARTING,
        RUNNING,
        /** ECS wants it stopped, whether or not it has stopped yet. */
        STOPPING
    }

    public enum Health {
        HEALTHY,
        UNHEALTHY,
        /** There is no health check, or it has not yet decided. */
        UNKNOWN
    }

    public record Container(String name, @Nullable String runtimeId, boolean stopped, boolean execReady) {}

    public String id() {
        return idOf(arn);
    }

    /** The last part of a task's, cluster's or task definition's ARN. */
    public static String idOf(String arn) {
        return arn.substring(arn.lastIndexOf('/') + 1);
    }

    public boolean running() {
        return status == Status.RUNNING;
    }

    public Instant runningSince() {
        return startedAt != null ? startedAt : createdAt;
    }

    public Optional<Container> container(String name) {
        return containers.stream()
                .filter(container -> container.name().equals(name))
                .findFirst();
    }
}
