package io.leasewatch.sandbox.ecs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Json;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A service that is about to be created. */
public final class ServiceSpec {
    final Cluster cluster;
    final String name;
    final TaskDefinition definition;
    final Tags tags = new Tags();
    int count = 1;
    int minimumPercent = 100;
    int maximumPercent = 200;
    String launchType = "FARGATE";
    String controller = "ECS";
    boolean daemon;
    boolean breaker;
    boolean rollback;
    boolean exec;
    boolean bare;
    Duration grace = Duration.ZERO;
    Duration startup = Duration.ZERO;

    @Nullable
    String targetGroup;

    String firstTargetState = "healthy";
    boolean drainsUntilTold;

    /** The fields of its {@code deploymentConfiguration} that choose a strategy. */
    ObjectNode strategy = Json.object("strategy", "ROLLING");

    /** How long that strategy keeps the old tasks once the new ones are healthy. */
    Duration overlap = Duration.ZERO;

    ServiceSpec(Cluster cluster, String name, TaskDefinition definition) {
        this.cluster = cluster;
        this.name = name;
        this.definition = definition;
    }

    /** The desired count. */
    public ServiceSpec count(int desired) {
        count = desired;
        return this;
    }

    /** The deployment's {@code minimumHealthyPercent} and {@code maximumPercent}. */
    public ServiceSpec percents(int minimum, int maximum) {
        minimumPercent = minimum;
        maximumPercent = maximum;
        return this;
    }

    /** Anything but {@code FARGATE} places its tasks on the cluster's hosts, and adds one if there is none. */
    public ServiceSpec launchType(String type) {
        launchType = type;
        return this;
    }

    /** One task on each host, at 0 and 100 percent. */
    public ServiceSpec daemon() {
        daemon = true;
        return launchType("EC2").percents(0, 100);
    }

    /** {@code ECS}, {@code CODE_DEPLOY} or {@code EXTERNAL}. */
    public ServiceSpec controller(String type) {
        controller = type;
        return this;
    }

    /** Switches the deployment circuit breaker on. */
    public ServiceSpec circuitBreaker(boolean withRollback) {
        breaker = true;
        rollback = withRollback;
        return this;
    }

    /** Keeps the old tasks for this many minutes after the new ones are healthy, or until {@link Service#skipWaits}. */
    public ServiceSpec blueGreen(int bakeMinutes) {
        return strategy("BLUE_GREEN", 0, bakeMinutes);
    }

    /** Like {@link #blueGreen}, after a canary phase. */
    public ServiceSpec canary(int canaryMinutes, int bakeMinutes) {
        strategy("CANARY", canaryMinutes, bakeMinutes)
                .strategy
                .set("canaryConfiguration", Json.object("canaryPercent", 5, "canaryBakeTimeInMinutes", canaryMinutes));
        return this;
    }

    /** Like {@link #blueGreen}, after traffic has moved in steps. */
    public ServiceSpec linear(int stepPercent, int stepMinutes, int bakeMinutes) {
        int waits = 0;
        for (int shifted = stepPercent; shifted < 100; shifted += stepPercent) {
            waits++;
        }
        strategy("LINEAR", waits * stepMinutes, bakeMinutes)
                .strategy
                .set(
                        "linearConfiguration",
                        Json.object("stepPercent", stepPercent, "stepBakeTimeInMinutes", stepMinutes));
        return this;
    }

    private ServiceSpec strategy(String name, int shiftMinutes, int bakeMinutes) {
        strategy = Json.object("strategy", name, "bakeTimeInMinutes", bakeMinutes);
        overlap = Duration.ofMinutes((long) shiftMinutes + bakeMinutes);
        return this;
    }

    /** Puts its tasks in a target group of Elastic Load Balancing. */
    public ServiceSpec behindLoadBalancer() {
        targetGroup = TargetGroups.newElbArn();
        return this;
    }

    /** Puts its tasks in a target group of VPC Lattice. */
    public ServiceSpec inLattice() {
        targetGroup = TargetGroups.newLatticeArn();
        return this;
    }

    /** A bare task that is told to stop stays {@code DEACTIVATING} until {@link Task#finishDraining}. */
    public ServiceSpec drainsUntilTold() {
        drainsUntilTold = true;
        return this;
    }

    /** Switches ECS Exec on. */
    public ServiceSpec enableExec() {
        exec = true;
        return this;
    }

    /** For how long after a task starts the scheduler overlooks its failing health check. */
    public ServiceSpec healthGrace(Duration period) {
        grace = period;
        return this;
    }

    /** Tags the service, or the standalone task. */
    public ServiceSpec tag(String key, String value) {
        tags.put(key, value);
        return this;
    }

    /** Its tasks are records with no process behind them. */
    public ServiceSpec bare() {
        bare = true;
        return this;
    }

    /** How long each task stays {@code PENDING} before anything starts, as it would for a pull. */
    public ServiceSpec startsIn(Duration time) {
        startup = time;
        return this;
    }

    /** Creates the service and launches its tasks, without waiting for them. */
    public Service create() {
        synchronized (cluster.ecs) {
            Service existing = cluster.services.get(name);
            if (existing != null && existing.active) {
                throw new IllegalArgumentException(cluster.name() + " already has a service named " + name);
            }
            ensureHost();
            Service service = new Service(this);
            cluster.services.put(name, service);
            service.changed();
            Scheduler.reconcile(service);
            return service;
        }
    }

    /** Creates the service, and waits until it is steady. */
    public Service start() {
        return create().awaitSteady();
    }

    /** Launches one task with these settings, and no service. */
    public Task runStandalone() {
        synchronized (cluster.ecs) {
            ensureHost();
            return Task.launch(this, definition, null, onHosts() ? cluster.nextHost() : null);
        }
    }

    boolean onHosts() {
        return !launchType.equals("FARGATE");
    }

    private void ensureHost() {
        if (onHosts() && cluster.hosts().isEmpty()) {
            cluster.addHost();
        }
    }
}
