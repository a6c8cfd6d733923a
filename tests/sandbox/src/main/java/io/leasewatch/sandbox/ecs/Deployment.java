package io.leasewatch.sandbox.ecs;

import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;

/** One rollout of a service. */
final class Deployment {
    final String id = "ecs-svc/" + ThreadLocalRandom.current().nextLong(1_000_000_000_000_000_000L, Long.MAX_VALUE);
    final Instant createdAt = Instant.now();
    final Service service;
    final TaskDefinition definition;
    Instant updatedAt = createdAt;
    Instant nextLaunch = Instant.EPOCH;
    String state = "IN_PROGRESS";
    String reason = "ECS deployment " + id + " in progress.";
    int failedTasks;

    Deployment(Service service, TaskDefinition definition) {
        this.service = service;
        this.definition = definition;
    }

    boolean is(String rolloutState) {
        return state.equals(rolloutState);
    }

    void become(String rolloutState, String why) {
        state = rolloutState;
        reason = why;
        updatedAt = Instant.now();
    }

    /** Counts a task that failed, and spaces out the launches as ECS does for tasks that keep failing. */
    void taskFailed() {
        failedTasks++;
        nextLaunch = Instant.now().plusMillis(250L * Math.min(failedTasks - 1, 40));
    }
}
