package io.leasewatch.sandbox.ecs;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One rollout of a service: a deployment, or under another controller a task set. */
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

    /** By container, the digests that its first task resolved. */
    final Map<String, String> pinned = new HashMap<>();

    /** When it stops keeping the tasks of earlier deployments. Absent until its own are all healthy. */
    @Nullable
    Instant bakedAt;

    /** The digest that a new task pulls for this container, if the pull succeeds. */
    Optional<String> pull(JsonNode container, Registry registry) {
        String image = container.path("image").asText();
        // AWS documents pinning only for its own controller, so a task set pins nothing.
        if (image.contains("@")
                || service.hasTaskSets()
                || container.path("versionConsistency").asText().equals("disabled")) {
            return registry.resolve(image);
        }
        String name = container.path("name").asText();
        Optional<String> digest = registry.resolve(pinned.containsKey(name) ? image + "@" + pinned.get(name) : image);
        digest.ifPresent(resolved -> pinned.put(name, resolved));
        return digest;
    }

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
