package io.leasewatch.sandbox.ecs;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Gateway;
import io.leasewatch.sandbox.process.Processes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** The account's clusters, task definitions and images. */
public final class Ecs {
    private static final Duration TICK = Duration.ofMillis(50);

    final Processes processes;
    final Gateway gateway;
    final TaskEndpoints endpoints;
    final NavigableMap<String, Cluster> clusters = new TreeMap<>();
    final Map<String, Task> tasks = new ConcurrentHashMap<>();
    final RateBuckets buckets = new RateBuckets();

    // Only these are looked at on a tick, so that 100,000 settled tasks cost nothing.
    final Set<Service> unsettled = new LinkedHashSet<>();
    final Set<Task> starting = new LinkedHashSet<>();

    private final Map<String, List<TaskDefinition>> families = new HashMap<>();
    private final Images images;
    private final Registry registry;

    public Ecs(Processes processes, Gateway gateway) {
        this.processes = processes;
        this.gateway = gateway;
        images = new Images(processes);
        endpoints = new TaskEndpoints(this);
        registry = new Registry(gateway);
        new TargetGroups(this).serve();
        EcsApi api = new EcsApi(this);
        gateway.handle("ecs", api::needs, api::handle);
        processes.thread("ecs", () -> {
            while (Wait.pause(TICK)) {
                tick();
            }
        });
    }

    /** The cluster with this name, which is created if need be. */
    public synchronized Cluster cluster(String name) {
        return clusters.computeIfAbsent(name, key -> new Cluster(this, key));
    }

    /** The cluster with this name or ARN, if there is one. */
    public synchronized Optional<Cluster> findCluster(String nameOrArn) {
        return Optional.ofNullable(clusters.get(lastPart(nameOrArn)));
    }

    /** Registers the next revision of a family, from the JSON of {@code RegisterTaskDefinition}. Creates its role. */
    public TaskDefinition register(JsonNode json) {
        TaskDefinition.validate(json);
        if (json.hasNonNull("taskRoleArn")) {
            gateway.identities().roleId(json.path("taskRoleArn").asText());
        }
        synchronized (this) {
            var revisions = families.computeIfAbsent(json.path("family").asText(), family -> new ArrayList<>());
            TaskDefinition definition =
                    new TaskDefinition(json.deepCopy(), revisions.size() + 1, Instant.now(), gateway.place());
            revisions.add(definition);
            return definition;
        }
    }

    /** The same, from text. */
    public TaskDefinition register(String json) {
        return register(Json.parse(json));
    }

    /** The images that task definitions can name. */
    public Images images() {
        return images;
    }

    /** ECR. */
    public Registry registry() {
        return registry;
    }

    /** The task with this id or ARN, running or stopped. */
    public Optional<Task> findTask(String idOrArn) {
        return Optional.ofNullable(tasks.get(lastPart(idOrArn)));
    }

    /** The container with this runtime id. */
    public Optional<Container> findContainer(String runtimeId) {
        // Every runtime id begins with its task's id.
        return findTask(runtimeId.substring(0, Math.min(32, runtimeId.length()))).stream()
                .flatMap(task -> task.containers().stream())
                .filter(container -> container.runtimeId().equals(runtimeId))
                .findFirst();
    }

    /** The host with this EC2 or managed-node id. */
    public synchronized Optional<Host> findHost(String instanceId) {
        return clusters.values().stream()
                .flatMap(cluster -> cluster.hosts().stream())
                .filter(host -> host.instanceId().equals(instanceId))
                .findFirst();
    }

    /** Switches AWS's rate buckets on, full, or off. They are off at first. */
    public void limitRates(boolean on) {
        buckets.enable(on);
    }

    synchronized Optional<TaskDefinition> findDefinition(String reference) {
        String[] parts = lastPart(reference).split(":", 2);
        List<TaskDefinition> revisions = families.getOrDefault(parts[0], List.of());
        return revisions.stream()
                .filter(definition -> parts.length == 1 || parts[1].equals("" + definition.revision()))
                .reduce((older, newer) -> newer);
    }

    static String lastPart(String nameOrArn) {
        return nameOrArn.substring(nameOrArn.lastIndexOf('/') + 1);
    }

    static String newId() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return HexFormat.of().toHexDigits(random.nextLong()) + HexFormat.of().toHexDigits(random.nextLong());
    }

    private synchronized void tick() {
        List.copyOf(starting).forEach(Task::startRecordIfDue);
        for (Service service : List.copyOf(unsettled)) {
            if (Scheduler.reconcile(service)) {
                unsettled.remove(service);
            }
        }
    }
}
