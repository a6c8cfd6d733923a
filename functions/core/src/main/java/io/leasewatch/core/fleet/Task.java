package io.leasewatch.core.fleet;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One task as ECS describes it.
 *
 * @param roleOverride the task role, if it was replaced when the task was started
 * @param hostArn the container instance; absent on Fargate
 * @param ending absent unless it is stopping
 * @param tags kept only for a standalone task, which has no service to carry them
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
        List<Container> containers,
        Addresses addresses,
        @Nullable Ending ending,
        Map<String, String> tags) {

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

    /** @param imageDigest absent if ECS does not report it */
    public record Container(
            String name,
            @Nullable String runtimeId,
            boolean stopped,
            boolean execReady,
            @Nullable String imageDigest,
            @Nullable Integer exitCode) {

        /** Whether it has stopped, other than by exiting with 0. */
        public boolean crashed() {
            return stopped && (exitCode == null || exitCode != 0);
        }
    }

    /**
     * Where a load balancer reaches it.
     *
     * @param ips those of its own network interface, which only the awsvpc network mode gives it
     */
    public record Addresses(List<String> ips, List<Integer> hostPorts) {
        public static final Addresses NONE = new Addresses(List.of(), List.of());
    }

    /**
     * How it is stopping.
     *
     * @param draining whether its containers may still be running
     * @param ownFault whether it exited or failed its health checks, and was not stopped by a person, a deployment or its platform
     * @param at when it began to stop, if ECS says
     */
    public record Ending(
            boolean draining, boolean ownFault, @Nullable Instant at) {}

    public String id() {
        return idOf(arn);
    }

    /** The last part of a task's, cluster's or task definition's ARN. */
    public static String idOf(String arn) {
        return arn.substring(arn.lastIndexOf('/') + 1);
    }

    /** Whether ECS says that none of its containers runs any more. */
    public boolean stopped() {
        return ending != null && !ending.draining();
    }

    public boolean running() {
        return status == Status.RUNNING;
    }

    public Instant runningSince() {
        return startedAt != null ? startedAt : createdAt;
    }

    public Optional<Container> container(String name) {
        for (Container container : containers) {
            if (container.name().equals(name)) {
                return Optional.of(container);
            }
        }
        return Optional.empty();
    }
}
