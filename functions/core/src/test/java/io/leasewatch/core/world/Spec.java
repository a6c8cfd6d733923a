package io.leasewatch.core.world;

import static java.time.Duration.ofSeconds;

import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Strategy;
import io.leasewatch.core.fleet.TaskDefinition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What a service is made of, and how its app behaves. A test may change the behaviour as it goes. */
public final class Spec {
    /** What the app does with a signal or script. */
    public enum Reaction {
        RELOADS,
        /** It exits with 3. */
        FAILS,
        HANGS,
        /** The command succeeds, and the app does nothing. */
        IGNORES,
        /** Each task ignores its first command, and reloads on the later ones. */
        IGNORES_ONCE,
        /** The script exits with 0, and the app notes a load of what it already had. */
        KEEPS_THE_OLD,
        DIES,
        /** Its container stops, and is not essential. */
        STOPS_ITS_CONTAINER,
        /** It reloads, and fails its health check 20 seconds later. */
        SICKENS
    }

    /** What ECS does when a deployment's tasks keep crashing. */
    public enum CircuitBreaker {
        OFF,
        HALTS,
        ROLLS_BACK
    }

    /** What its Vault Agent does once it has rendered. */
    public enum Agent {
        /** It renews, replaces what is near its end, and reads KV v2 again within {@link #AGENT_INTERVAL}. */
        RUNS,
        RUNS_ONCE
    }

    public static final Duration AGENT_INTERVAL = Duration.ofMinutes(5);

    public final ServiceId id;
    public final List<Secret> secrets = new ArrayList<>();
    public final Map<String, String> labels = new TreeMap<>();
    public String role = "role/app";
    public int tasks = 2;
    public int minimumPercent = 100;
    public int maximumPercent = 200;
    public String image = "app@sha256:0";
    public boolean versionConsistency = true;
    public boolean reportsDigests = true;
    public Strategy strategy = Strategy.ROLLING;
    public Duration healthGrace = Duration.ZERO;

    /** Absent if it has none. */
    public Balancer balancer;

    /** From when ECS wants a task stopped until it has. */
    public Duration draining = ofSeconds(15);

    public boolean daemon;
    public boolean codeDeploy;
    public boolean healthCheck = true;
    public boolean receipts = true;
    /** Whether the labels name each file's Vault path, or only its receipt does. */
    public boolean namesPaths = true;

    /** False for a service that opts in by a tag alone. */
    public boolean labelsItsSecrets = true;

    public boolean onEc2;
    public boolean exec = true;
    public boolean sharesPids;

    /** Whether its reporter polls the orders table, and its templates take a request to render. */
    public boolean takesOrders;

    /** Whether the app tells the hook of its reloads. */
    public boolean confirms;

    /** Whether its Agent is stuck on each secret's first version, as behind a stale cache. */
    public boolean staleAtBirth;

    /** Whether its definition has a Vault Agent's container. Without receipts, the app then reads the Agent's files. */
    public boolean agentContainer;

    /** If absent, a service with receipts has an Agent that renders KV v2 and leases, and no more is said of it. */
    public Agent agent;

    /** Whether its sources files say what {@link #agent} is. */
    public boolean namesItsAgent;

    /** Absent if its leases end with no token of their own. */
    public AuthRole authRole;

    /** Whether the hook says that the app's files became its environment. */
    public boolean envFiles;

    public Reaction reaction = Reaction.RELOADS;
    public CircuitBreaker circuitBreaker = CircuitBreaker.OFF;

    /** Whether each task fails its health check from the start, whatever it holds. */
    public boolean chronicallySick;

    /** How long after it is up each task exits, whatever it holds. Absent if it does not. */
    public Duration crashesAfter;

    /** From running to serving. */
    public Duration boot = ofSeconds(20);

    /** From a write to the Agent's render. */
    public Duration agentDelay = ofSeconds(30);

    private final World world;

    Spec(World world, ServiceId id) {
        this.world = world;
        this.id = id;
    }

    public Spec tasks(int count) {
        tasks = count;
        return this;
    }

    public Spec reads(Secret... more) {
        secrets.addAll(List.of(more));
        return this;
    }

    /** Each is {@code KEY=VALUE}, without the prefix. */
    public Spec labelled(String... pairs) {
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            labels.put(parts[0], parts[1]);
        }
        return this;
    }

    public Spec with(Consumer<Spec> change) {
        change.accept(this);
        return this;
    }

    public boolean readsACredential() {
        return secrets.stream().anyMatch(Secret::minted);
    }

    public EcsService start() {
        secrets.forEach(world.vault::mount);
        var service = new EcsService(world, this);
        world.ecs.add(service);
        service.schedule();
        return service;
    }

    TaskDefinition definition() {
        Map<String, String> all = new TreeMap<>();
        Map<String, String> injected = new TreeMap<>();
        labels.forEach((key, value) -> all.put("leasewatch." + key, value));
        for (Secret secret : secrets) {
            String prefix = "leasewatch.secret." + secret.name();
            if (secret.kind() != Secret.Kind.CONSUL && (namesPaths || secret.kind() == Secret.Kind.INJECTED)) {
                all.put(prefix + ".vault", secret.path());
            }
            if (secret.kind() == Secret.Kind.INJECTED) {
                injected.put(secret.name(), "copy:" + secret.path());
            } else if (receipts) {
                all.put(prefix + ".file", secret.file());
            }
        }
        if (!labelsItsSecrets) {
            all.clear();
        }
        var app =
                ContainerDefinition.of("app", image, true, all, Set.of(), injected, healthCheck ? ofSeconds(30) : null);
        var reporter = ContainerDefinition.of(
                "reporter", "hook@sha256:0", false, Map.of(), Set.of("LEASEWATCH_QUEUE_URL"), Map.of(), null);
        List<ContainerDefinition> containers = new ArrayList<>(receipts ? List.of(app, reporter) : List.of(app));
        if (agentContainer) {
            containers.add(ContainerDefinition.of(
                    "vault-agent", "vault@sha256:0", agent != Agent.RUNS_ONCE, Map.of(), Set.of(), Map.of(), null));
        }
        return new TaskDefinition(
                "definition/" + id, role, sharesPids, containers, versionConsistency ? Set.of() : Set.of("app"));
    }
}
