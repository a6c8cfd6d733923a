package io.leasewatch.sandbox.ecs;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A cluster: its hosts, services and tasks. */
public final class Cluster {
    final Ecs ecs;
    final NavigableMap<String, Service> services = new TreeMap<>();
    final NavigableMap<String, Task> tasks = new TreeMap<>();

    private final String name;
    private final List<Host> hosts = new CopyOnWriteArrayList<>();
    private int placed;

    Cluster(Ecs ecs, String name) {
        this.ecs = ecs;
        this.name = name;
    }

    public String name() {
        return name;
    }

    public String arn() {
        return ecs.gateway.place().arn("ecs", "cluster/" + name);
    }

    /** Describes a service: one Fargate task of real processes, unless it is told otherwise. */
    public ServiceSpec service(String serviceName, TaskDefinition definition) {
        return new ServiceSpec(this, serviceName, definition);
    }

    /** Starts a standalone Fargate task of real processes. Nothing replaces it. */
    public Task runTask(TaskDefinition definition) {
        return service("", definition).runStandalone();
    }

    /** Adds an EC2 container instance. */
    public Host addHost() {
        return addHost("i-" + Ecs.newId().substring(0, 17), Map.of());
    }

    /** Adds a container instance with this EC2 or managed-node id, and attributes such as {@code bottlerocket.variant}. */
    public Host addHost(String instanceId, Map<String, String> attributes) {
        Host host = new Host(
                ecs.gateway.place().arn("ecs", "container-instance/" + name + "/" + Ecs.newId()),
                instanceId,
                Map.copyOf(attributes));
        synchronized (ecs) {
            hosts.add(host);
            ecs.unsettled.addAll(services.values()); // A daemon follows its hosts.
        }
        return host;
    }

    public List<Host> hosts() {
        return List.copyOf(hosts);
    }

    /** Every task that it has had, stopped ones too. */
    public List<Task> tasks() {
        synchronized (ecs) {
            return List.copyOf(tasks.values());
        }
    }

    /** Deletes every service and stops every task, which frees the CPU for the next test. */
    public void clear() {
        synchronized (ecs) {
            services.values().forEach(Service::delete);
            tasks.values().forEach(Task::stop);
        }
    }

    Host nextHost() {
        return hosts.get(placed++ % hosts.size());
    }
}
