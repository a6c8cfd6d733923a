package io.leasewatch.sandbox.ecs;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Hashes;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.process.Child;
import io.leasewatch.sandbox.process.Launch;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A container of a task. Unless the task is bare, its command runs as PID 1 of its own namespaces. */
public final class Container {
    volatile @Nullable Integer exitCode;
    volatile String health = "UNKNOWN";
    volatile @Nullable Jail jail;
    volatile boolean held;

    final AtomicInteger starts = new AtomicInteger();

    private final Task task;
    private final JsonNode definition;

    Container(Task task, JsonNode definition) {
        this.task = task;
        this.definition = definition;
    }

    public Task task() {
        return task;
    }

    public String name() {
        return definition.path("name").asText();
    }

    /** Its part of the task definition. */
    public JsonNode definition() {
        return definition;
    }

    /** Docker's 64 hex digits on a host; the task's id and a number on Fargate. A restart keeps it. */
    public String runtimeId() {
        return task.host().isPresent()
                ? task.id()
                        + Hashes.sha256(name().getBytes(StandardCharsets.UTF_8)).substring(32)
                : task.id() + "-" + Integer.toUnsignedString(name().hashCode());
    }

    public String arn() {
        UUID id = UUID.nameUUIDFromBytes(runtimeId().getBytes(StandardCharsets.UTF_8));
        return task.arn().replace(":task/", ":container/") + "/" + id;
    }

    /** Its {@code dockerLabels}, and those that the ECS agent adds. */
    public Map<String, String> labels() {
        Map<String, String> labels = Json.stringMap(definition.path("dockerLabels"));
        labels.put("com.amazonaws.ecs.cluster", task.cluster().name());
        labels.put("com.amazonaws.ecs.container-name", name());
        labels.put("com.amazonaws.ecs.task-arn", task.arn());
        labels.put("com.amazonaws.ecs.task-definition-family", task.definition().family());
        labels.put(
                "com.amazonaws.ecs.task-definition-version",
                "" + task.definition().revision());
        return labels;
    }

    /** {@code PENDING}, {@code RUNNING} or {@code STOPPED}. */
    public String lastStatus() {
        if (exitCode != null || task.stoppedAt != null) {
            return "STOPPED";
        }
        boolean started = task.spec.bare ? task.startedAt().isPresent() : starts.get() > 0;
        return started ? "RUNNING" : "PENDING";
    }

    /** The result of its health check, else {@code UNKNOWN}. */
    public String healthStatus() {
        return task.spec.bare
                        && definition.has("healthCheck")
                        && task.startedAt().isPresent()
                ? "HEALTHY"
                : health;
    }

    /** Its exit code, once it has stopped for good. */
    public Optional<Integer> exitCode() {
        return Optional.ofNullable(exitCode);
    }

    /** How often it has been started again. */
    public int restarts() {
        return Math.max(0, starts.get() - 1);
    }

    /** Its PID 1 as the host sees it, while that runs. */
    public Optional<ProcessHandle> process() {
        return Optional.ofNullable(jail).flatMap(Jail::init);
    }

    /** The environment that it was created with. */
    public Map<String, String> environment() {
        return started().environment();
    }

    /** Its working directory, as it sees it. */
    public String workingDirectory() {
        return definition.path("workingDirectory").asText("/");
    }

    /** All that it has printed, across restarts. */
    public String output() {
        return Optional.ofNullable(jail).map(Jail::output).orElse("");
    }

    /** Where the host finds a path of this container. It must lie in a volume or in {@code /tmp}. */
    public Path file(String containerPath) {
        return started().hostPath(containerPath);
    }

    /**
     * What to put before a command so that it runs inside this container, as {@code docker exec} would run it. The
     * process also needs the {@link #environment}.
     */
    public List<String> enter() {
        return started().enter();
    }

    /** Describes a process inside this container, with its environment. */
    public Launch exec(String... command) {
        return started().exec(List.of(command));
    }

    /** Signals its PID 1, as {@code docker kill} does, and says whether that was running. */
    public boolean signal(String signal) {
        return process().filter(init -> Child.signal(init, signal)).isPresent();
    }

    /** Kills it. What follows is up to its {@code restartPolicy} and whether it is essential. */
    public void kill() {
        started().kill();
    }

    /** Kills it and starts it again, as a restart policy would, whatever its own policy says. */
    public void restart() {
        suspend();
        resume();
    }

    /** Kills it and keeps it down without ECS noticing, as if it hung, until {@link #resume}. */
    public void suspend() {
        synchronized (this) {
            held = true;
            kill();
        }
    }

    /** Starts it again after {@link #suspend}. */
    public synchronized void resume() {
        start();
        held = false;
    }

    @Override
    public String toString() {
        return task + "/" + name();
    }

    boolean isEssential() {
        return definition.path("essential").asBoolean(true);
    }

    synchronized void start() {
        if (task.isWanted()) {
            started().start();
            exitCode = null;
            starts.incrementAndGet();
        }
    }

    Jail started() {
        Jail created = jail;
        if (created == null) {
            throw new IllegalStateException(this + " has no process: it is bare, or has not started.");
        }
        return created;
    }
}
