package io.leasewatch.sandbox.ecs;

import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Caller;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A task, running or stopped. */
public final class Task {
    private static final AtomicLong LAUNCHES = new AtomicLong();

    final ServiceSpec spec;
    final @Nullable Deployment deployment;
    final String zone;
    /** Sorts the cluster's tasks by launch, and serves as a page token. */
    final String position = HexFormat.of().toHexDigits(LAUNCHES.incrementAndGet());

    volatile Instant createdAt = Instant.now();
    volatile @Nullable Instant stoppingAt;
    volatile @Nullable Instant stoppedAt;
    volatile @Nullable String stopCode;
    volatile @Nullable Instant protectedUntil;
    volatile int version = 1;

    /** By container name. */
    final Map<String, String> digests = new ConcurrentHashMap<>();

    private final Ecs ecs;
    private final String id = Ecs.newId();
    private final TaskDefinition definition;
    private final @Nullable Host host;
    private final List<Container> containers;
    private volatile @Nullable Instant startedAt;
    private volatile String stoppedReason = "";
    private volatile String execAgent = "RUNNING";
    private volatile @Nullable String forcedHealth;
    private volatile String targetState;
    private volatile @Nullable Path directory;
    private volatile @Nullable Caller caller;

    private Task(ServiceSpec spec, TaskDefinition definition, @Nullable Deployment deployment, @Nullable Host host) {
        this.spec = spec;
        this.definition = definition;
        this.deployment = deployment;
        this.host = host;
        targetState = spec.firstTargetState;
        zone = deployment == null ? Service.ZONES.get(0) : deployment.service.emptiestZone();
        ecs = spec.cluster.ecs;
        containers = definition
                .json()
                .path("containerDefinitions")
                .valueStream()
                .map(json -> new Container(this, json))
                .toList();
    }

    static Task launch(
            ServiceSpec spec, TaskDefinition definition, @Nullable Deployment deployment, @Nullable Host host) {
        Task task = new Task(spec, definition, deployment, host);
        task.ecs.tasks.put(task.id, task);
        spec.cluster.tasks.put(task.position, task);
        task.service().ifPresent(service -> service.adopt(task));
        if (task.service().filter(service -> service.crashing).isPresent()) {
            task.fail("EssentialContainerExited", "Essential container in task exited");
            task.stopped();
        } else if (!task.pullImages()) {
            task.fail("TaskFailedToStart", "CannotPullContainerError: the image was not found");
            task.stopped();
        } else if (spec.bare) {
            task.ecs.starting.add(task);
            task.startRecordIfDue();
        } else {
            task.ecs.processes.thread("task", new Agent(task.ecs, task));
        }
        return task;
    }

    public String id() {
        return id;
    }

    public String arn() {
        return spec.cluster.ecs.gateway.place().arn("ecs", "task/" + spec.cluster.name() + "/" + id);
    }

    public Cluster cluster() {
        return spec.cluster;
    }

    public TaskDefinition definition() {
        return definition;
    }

    /** Its service, unless it is standalone. */
    public Optional<Service> service() {
        return Optional.ofNullable(deployment).map(owner -> owner.service);
    }

    /** The digest of the image that this container runs. */
    public String digest(String container) {
        return Objects.requireNonNull(digests.get(container), container);
    }

    /** Its container instance, unless it is on Fargate. */
    public Optional<Host> host() {
        return Optional.ofNullable(host);
    }

    public List<Container> containers() {
        return containers;
    }

    /** The container with this name. */
    public Container container(String name) {
        return containers.stream()
                .filter(container -> container.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(definition.family() + " has no container " + name));
    }

    /** The directory behind one of its volumes. */
    public Path volume(String name) {
        return Directories.make(directory().resolve("volumes").resolve(name));
    }

    /** The credentials of its task role, whose session is its id. A bare task has them too. */
    public Caller caller() {
        synchronized (containers) {
            Caller known = caller;
            if (known == null) {
                String role = definition
                        .roleArn()
                        .orElseThrow(() -> new IllegalStateException(definition.family() + " has no taskRoleArn."));
                known = ecs.gateway.identities().assume(role, id);
                caller = known;
            }
            return known;
        }
    }

    public Instant createdAt() {
        return createdAt;
    }

    public Optional<Instant> startedAt() {
        return Optional.ofNullable(startedAt);
    }

    /** {@code PENDING}, {@code RUNNING}, {@code DEACTIVATING}, {@code STOPPING} or {@code STOPPED}. */
    public String lastStatus() {
        if (stoppedAt != null) {
            return "STOPPED";
        }
        if (stoppingAt != null) {
            return spec.drainsUntilTold ? "DEACTIVATING" : "STOPPING";
        }
        return startedAt == null ? "PENDING" : "RUNNING";
    }

    public boolean isRunning() {
        return lastStatus().equals("RUNNING");
    }

    /** Why it was told to stop, or nothing. */
    public String stoppedReason() {
        return stoppedReason;
    }

    /** {@code HEALTHY} or {@code UNHEALTHY} by its essential containers' health checks, else {@code UNKNOWN}. */
    public String healthStatus() {
        String forced = forcedHealth;
        if (forced != null) {
            return forced;
        }
        List<String> checks = checked().map(Container::healthStatus).distinct().toList();
        if (checks.contains("UNHEALTHY")) {
            return "UNHEALTHY";
        }
        return checks.equals(List.of("HEALTHY")) ? "HEALTHY" : "UNKNOWN";
    }

    /** Whether it was started with ECS Exec on. */
    public boolean execEnabled() {
        return spec.exec;
    }

    /** The {@code lastStatus} of its {@code ExecuteCommandAgent}. */
    public String execAgentStatus() {
        return startedAt == null ? "PENDING" : execAgent;
    }

    /** Sets that status, such as {@code PENDING} for a task that can't take commands yet. */
    public void setExecAgentStatus(String status) {
        change(() -> execAgent = status);
    }

    /** Overrules its health checks. The scheduler replaces an unhealthy task once the service's grace is over. */
    public void setHealthy(boolean healthy) {
        change(() -> forcedHealth = healthy ? "HEALTHY" : "UNHEALTHY");
    }

    /** Sets its state in its target group, in ELB's words: {@code healthy}, {@code initial}, {@code unhealthy} and so on. */
    public void setTargetState(String state) {
        change(() -> targetState = state);
    }

    /** Lets a task that is draining stop. */
    public void finishDraining() {
        if (lastStatus().equals("DEACTIVATING")) {
            stopped();
        }
    }

    /** Makes it look older. */
    public void backdate(Duration age) {
        change(() -> {
            createdAt = createdAt.minus(age);
            startedAt = startedAt().map(at -> at.minus(age)).orElse(null);
        });
    }

    /** Protects it from scale-in and deployments for a time, but not from {@code StopTask}. Zero ends that. */
    public void protect(Duration time) {
        change(() -> protectedUntil = Instant.now().plus(time));
    }

    /** Stops it, as its owner would. */
    public void stop() {
        stop("UserInitiated", "Task stopped by user");
    }

    /** Waits until it runs, or throws with what its containers printed. */
    public Task awaitRunning() {
        Wait.until(this::story, () -> startedAt != null || stoppedAt != null);
        if (startedAt == null) {
            throw new IllegalStateException(story());
        }
        return this;
    }

    /** Its state and all that its containers printed, for a failing test's message. */
    public String story() {
        return this + " is " + lastStatus() + ". " + stoppedReason
                + containers.stream()
                        .map(c -> "\n--- " + c.name() + "\n" + c.output())
                        .collect(Collectors.joining());
    }

    @Override
    public String toString() {
        return definition.family() + "/" + id;
    }

    String targetState() {
        return isWanted() ? targetState : "draining";
    }

    /** Whether every image could be pulled. */
    private boolean pullImages() {
        for (Container container : containers) {
            Optional<String> digest = deployment == null
                    ? ecs.registry()
                            .resolve(container.definition().path("image").asText())
                    : deployment.pull(container.definition(), ecs.registry());
            digest.ifPresent(pulled -> digests.put(container.name(), pulled));
        }
        return digests.size() == containers.size();
    }

    boolean isWanted() {
        return stoppingAt == null;
    }

    boolean isHealthy() {
        String health = healthStatus();
        return isRunning()
                && !List.of("initial", "unhealthy").contains(targetState())
                && (health.equals("HEALTHY")
                        || (health.equals("UNKNOWN") && checked().findAny().isEmpty()));
    }

    /** Whether it has scale-in protection. */
    public boolean isProtected() {
        Instant until = protectedUntil;
        return until != null && until.isAfter(Instant.now());
    }

    Path directory() {
        synchronized (containers) {
            Path known = directory;
            if (known == null) {
                known = ecs.processes.directory("task");
                directory = known;
            }
            return known;
        }
    }

    void startRecordIfDue() {
        if (!Instant.now().isBefore(createdAt.plus(spec.startup))) {
            ecs.starting.remove(this);
            started();
        }
    }

    void started() {
        change(() -> startedAt = Instant.now());
    }

    void stop(String code, String reason) {
        change(() -> {
            if (isWanted()) {
                stopCode = code;
                stoppedReason = reason;
                stoppingAt = Instant.now();
                if (spec.bare && !spec.drainsUntilTold) {
                    stopped();
                }
            }
        });
    }

    void fail(String code, String reason) {
        change(() -> {
            if (isWanted() && deployment != null) {
                deployment.taskFailed();
            }
            stop(code, reason);
        });
    }

    void stopped() {
        change(() -> {
            stoppedAt = Instant.now();
            ecs.starting.remove(this);
            service().ifPresent(service -> service.tasks.remove(this));
        });
    }

    void change(Runnable change) {
        synchronized (ecs) {
            change.run();
            version = version + 1;
            service().ifPresent(Service::changed);
        }
    }

    private Stream<Container> checked() {
        return containers.stream()
                .filter(container ->
                        container.isEssential() && container.definition().has("healthCheck"));
    }
}
