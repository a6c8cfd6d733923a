package io.leasewatch.sandbox.ecs;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The ECS agent's work for one task of real processes: start in order, check health, restart, stop. */
final class Agent implements Runnable {
    private static final Duration STEP = Duration.ofMillis(100);

    /** The longest that a container gets between SIGTERM and SIGKILL, whatever it asks for. */
    private static final Duration LONGEST_STOP = Duration.ofSeconds(2);

    private final Ecs ecs;
    private final Task task;
    private final Map<Container, HealthCheck> checks = new HashMap<>();
    private final Deque<Container> startOrder = new ArrayDeque<>();

    Agent(Ecs ecs, Task task) {
        this.ecs = ecs;
        this.task = task;
    }

    @Override
    public void run() {
        try {
            Wait.pause(task.spec.startup);
            // Secrets are read once, before any container starts. A restart does not read them again.
            task.containers()
                    .forEach(container -> container.jail = new Jail(
                            ecs.processes,
                            container,
                            ecs.images()
                                    .pull(container.definition().path("image").asText()),
                            ContainerEnvironment.of(ecs, container)));
            do {
                step();
            } while (task.isWanted() && Wait.pause(STEP));
        } catch (RuntimeException e) {
            task.fail("TaskFailedToStart", String.valueOf(e.getMessage()));
        } finally {
            startOrder.forEach(this::stop);
            task.stopped();
        }
    }

    private void step() {
        for (Container container : task.containers()) {
            synchronized (container) {
                if (!startOrder.contains(container)) {
                    if (container.definition().path("dependsOn").valueStream().allMatch(this::isMet)) {
                        startOrder.push(container);
                        container.start();
                    }
                } else if (container.exitCode == null && !container.held) {
                    container
                            .started()
                            .exitCode()
                            .ifPresentOrElse(code -> exited(container, code), () -> check(container));
                }
            }
        }
        if (task.isWanted()
                && task.startedAt().isEmpty()
                && startOrder.size() == task.containers().size()) {
            task.started();
        }
    }

    private boolean isMet(JsonNode dependency) {
        Container other = task.container(dependency.path("containerName").asText());
        String condition = dependency.path("condition").asText();
        boolean met = switch (condition) {
            case "START" -> startOrder.contains(other);
            case "HEALTHY" -> other.health.equals("HEALTHY");
            case "SUCCESS" -> other.exitCode().equals(Optional.of(0));
            default -> other.exitCode().isPresent();
        };
        if (!met
                && (other.exitCode().isPresent()
                        || (condition.equals("HEALTHY") && other.health.equals("UNHEALTHY")))) {
            throw new IllegalStateException("Container " + other.name() + " can no longer reach " + condition);
        }
        return met;
    }

    private void exited(Container container, int code) {
        JsonNode policy = container.definition().path("restartPolicy");
        Instant eligible = container
                .started()
                .startedAt()
                .plusSeconds(policy.path("restartAttemptPeriod").asInt(300));
        if (policy.path("enabled").asBoolean()
                && !Json.strings(policy.path("ignoredExitCodes")).contains("" + code)
                && !Instant.now().isBefore(eligible)) {
            container.start();
            return;
        }
        task.change(() -> container.exitCode = code);
        if (container.isEssential()) {
            task.fail("EssentialContainerExited", "Essential container in task exited");
        }
    }

    private void check(Container container) {
        if (container.definition().has("healthCheck")) {
            String health = checks.computeIfAbsent(container, HealthCheck::new).poll();
            if (!health.equals(container.health)) {
                task.change(() -> container.health = health);
            }
        }
    }

    private void stop(Container container) {
        Duration asked =
                Duration.ofSeconds(container.definition().path("stopTimeout").asInt(30));
        synchronized (container) {
            container.started().stop(Collections.min(List.of(asked, LONGEST_STOP)));
            container.exitCode = container.started().exitCode().orElse(137);
        }
    }
}
