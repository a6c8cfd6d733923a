package io.leasewatch.sandbox.ecs;

import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Account;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A service, to look at and to change as its owner would. */
public final class Service {
    static final List<String> ZONES = List.of(Account.REGION + "a", Account.REGION + "b", Account.REGION + "c");

    final ServiceSpec spec;
    final Instant createdAt = Instant.now();
    /** The primary one first. */
    final List<Deployment> deployments = new ArrayList<>();
    /** Those that have not stopped. */
    final List<Task> tasks = new ArrayList<>();

    boolean active = true;
    boolean crashing;
    int capacity = Integer.MAX_VALUE;

    private final Ecs ecs;
    private final List<Task> history = new ArrayList<>();
    private int count;
    private int deploymentCount = 1;
    private int lowestHealthy = -1;

    Service(ServiceSpec spec) {
        this.spec = spec;
        ecs = spec.cluster.ecs;
        count = spec.count;
        deployments.add(new Deployment(this, spec.definition));
    }

    public String name() {
        return spec.name;
    }

    public String arn() {
        return spec.cluster.ecs.gateway.place().arn("ecs", "service/" + spec.cluster.name() + "/" + name());
    }

    public Cluster cluster() {
        return spec.cluster;
    }

    /** The tasks that are meant to be running, oldest first. */
    public List<Task> tasks() {
        synchronized (ecs) {
            return tasks.stream().filter(Task::isWanted).toList();
        }
    }

    /** Every task that it has had, oldest first. */
    public List<Task> allTasks() {
        synchronized (ecs) {
            return List.copyOf(history);
        }
    }

    /** How many deployments it has had, with the one that created it. */
    public int deploymentCount() {
        synchronized (ecs) {
            return deploymentCount;
        }
    }

    /** The {@code rolloutState} of the primary deployment. */
    public String rolloutState() {
        synchronized (ecs) {
            return primary().state;
        }
    }

    /** How many tasks run, pass their health checks and have not been told to stop. */
    public int healthy() {
        synchronized (ecs) {
            return (int) tasks.stream().filter(Task::isHealthy).count();
        }
    }

    /** The fewest healthy tasks that it has had at any moment since its first deployment completed. */
    public int lowestHealthy() {
        synchronized (ecs) {
            return lowestHealthy < 0 ? 0 : lowestHealthy;
        }
    }

    /** Whether it has one completed deployment and just the desired tasks, all healthy. */
    public boolean isSteady() {
        synchronized (ecs) {
            return deployments.size() == 1
                    && primary().is("COMPLETED")
                    && tasks.size() == desired()
                    && healthy() == desired();
        }
    }

    /** Waits until it is steady, or throws with what its newest task printed. */
    public Service awaitSteady() {
        Wait.until(
                () -> name() + " to be steady. "
                        + allTasks().stream()
                                .reduce((a, b) -> b)
                                .map(Task::story)
                                .orElse(""),
                this::isSteady);
        return this;
    }

    /** Changes the desired count. */
    public void scale(int desired) {
        change(() -> count = desired);
    }

    /** Rolls out a task definition. */
    public void deploy(TaskDefinition definition) {
        change(() -> {
            deployments.add(0, new Deployment(this, definition));
            deploymentCount++;
        });
    }

    /** Forces a new deployment of the same task definition. */
    public void redeploy() {
        change(() -> deploy(primary().definition));
    }

    /** Ends the traffic shift and the bake of the running deployment, which really take minutes. */
    public void skipWaits() {
        change(() -> primary().bakedAt = Instant.now());
    }

    /** Sets the state that new tasks have in its target group. See {@link Task#setTargetState}. */
    public void startTargetsAs(String state) {
        change(() -> spec.firstTargetState = state);
    }

    /** Sets a tag. */
    public void tag(String key, String value) {
        change(() -> spec.tags.put(key, value));
    }

    /** Removes a tag. */
    public void untag(String key) {
        change(() -> spec.tags.remove(key));
    }

    /** While on, each new task fails as it starts. */
    public void crashNewTasks(boolean on) {
        change(() -> crashing = on);
    }

    /** Lets no more than this many tasks be placed, as in a cluster that is full. */
    public void limitCapacity(int tasks) {
        change(() -> capacity = tasks);
    }

    /** Deletes it by force: it drains, and is then {@code INACTIVE}. */
    public void delete() {
        change(() -> {
            active = false;
            tasks().forEach(task -> task.stop("ServiceSchedulerInitiated", "Service was deleted"));
        });
    }

    @Override
    public String toString() {
        return spec.cluster.name() + "/" + name();
    }

    Deployment primary() {
        return deployments.get(0);
    }

    /** The desired count. */
    public int desired() {
        synchronized (ecs) {
            if (!active) {
                return 0;
            }
            return spec.daemon ? spec.cluster.hosts().size() : count;
        }
    }

    /** Whether CodeDeploy or an external controller deploys it, by task sets. */
    boolean hasTaskSets() {
        return !spec.controller.equals("ECS");
    }

    String emptiestZone() {
        return Collections.min(ZONES, Comparator.comparing(this::tasksIn));
    }

    long tasksIn(String zone) {
        return tasks.stream()
                .filter(task -> task.isWanted() && task.zone.equals(zone))
                .count();
    }

    void adopt(Task task) {
        tasks.add(task);
        history.add(task);
    }

    void completed() {
        if (lowestHealthy < 0) {
            lowestHealthy = healthy();
        }
    }

    /** Called on every change to it or to one of its tasks, so that no dip goes unseen. */
    void changed() {
        ecs.unsettled.add(this);
        if (lowestHealthy > 0 && active) {
            lowestHealthy = Math.min(lowestHealthy, healthy());
        }
    }

    private void change(Runnable change) {
        synchronized (ecs) {
            change.run();
            changed();
        }
    }
}
