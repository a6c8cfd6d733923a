package io.leasewatch.core.world;

import static java.time.Duration.ofSeconds;

import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.TaskDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A service and its scheduler. It replaces a task that stops, but leaves an unhealthy one running. */
public final class EcsService {
    public final Spec spec;

    /** Every task that it has had. */
    public final List<EcsTask> history = new ArrayList<>();

    /** Whether a redeploy or a stop is accepted and then comes to nothing. */
    public boolean ignoresRestarts;

    /** Whether ListTasks leaves out its tasks. */
    public boolean hiddenFromListings;

    /** The most tasks that its cluster has room for. */
    public int capacity = Integer.MAX_VALUE;

    public final Map<String, String> tags;

    /** Set it before a deployment of another task definition, whose tasks never start. */
    public String revision = "";

    final TaskDefinition definition;
    private final World world;
    private final List<EcsTask> live = new ArrayList<>();
    private final Map<Instant, Integer> earlierCounts = new HashMap<>();
    private String primary = "d0";
    private String completed = "d0";
    private Service.Rollout rollout = Service.Rollout.COMPLETED;
    private Instant deployingSince;
    private int deployments;
    private int crashes;
    private boolean deleted;

    EcsService(World world, Spec spec) {
        this.world = world;
        this.spec = spec;
        this.tags = new HashMap<>(world.tags);
        this.definition = spec.definition();
    }

    /** Those that ECS wants running, oldest first. */
    public List<EcsTask> tasks() {
        live.removeIf(EcsTask::stopped);
        return List.copyOf(live);
    }

    public EcsTask task(int index) {
        return tasks().get(index);
    }

    public int serving() {
        return (int) live.stream().filter(EcsTask::serving).count();
    }

    /** Whether it is at full strength, and every task holds what it should. */
    public boolean current() {
        return steady() && tasks().stream().allMatch(EcsTask::current);
    }

    public boolean steady() {
        return deployingSince == null && serving() >= spec.tasks;
    }

    /** Absent when no deployment is running. */
    public Instant deployingSince() {
        return deployingSince;
    }

    public int fewestDesiredSince(Instant then) {
        return earlierCounts.entrySet().stream()
                .filter(change -> !change.getKey().isBefore(then))
                .map(Map.Entry::getValue)
                .reduce(spec.tasks, Math::min);
    }

    /** When its tasks crashed or turned unhealthy, other than from a dead credential. */
    public Stream<Instant> failures() {
        return history.stream().flatMap(task -> task.failures.stream());
    }

    public boolean halted() {
        return rollout == Service.Rollout.FAILED;
    }

    public boolean deleted() {
        return deleted;
    }

    public void deploy() {
        world.time.note(this, "is deployed");
        primary = "d" + ++deployments;
        rollout = Service.Rollout.IN_PROGRESS;
        deployingSince = deployingSince == null ? world.time.now() : deployingSince;
        crashes = 0;
        schedule();
    }

    /** As its owner or auto scaling would. */
    public void scale(int count) {
        world.time.note(this, "is scaled to " + count);
        world.beforeOwnerScales.accept(this, count);
        setCount(count);
    }

    void setCount(int count) {
        earlierCounts.merge(world.time.now(), spec.tasks, Math::min);
        spec.tasks = count;
        schedule();
    }

    public void delete() {
        world.time.note(this, "is deleted");
        deleted = true;
        spec.tasks = 0;
        deployingSince = null;
        world.time.after(ofSeconds(90), () -> tasks().forEach(task -> task.stop("its service is deleted")));
        schedule();
    }

    void crashed(EcsTask task) {
        boolean tripped = deployingSince != null
                && task.deployment.equals(primary)
                && !primary.equals(completed)
                && ++crashes >= 3;
        if (tripped && spec.circuitBreaker == Spec.CircuitBreaker.HALTS) {
            world.time.note(this, "has its deployment halted");
            rollout = Service.Rollout.FAILED;
            deployingSince = null;
        } else if (tripped && spec.circuitBreaker == Spec.CircuitBreaker.ROLLS_BACK) {
            world.time.note(this, "is rolled back");
            primary = completed;
        }
        world.time.after(ofSeconds(20), this::schedule);
    }

    public void schedule() {
        if (!deleted && !halted() && !spec.id.standalone()) {
            converge();
        } else if (history.isEmpty()) {
            IntStream.range(0, spec.tasks).forEach(unused -> launch());
        }
        world.afterScheduling.accept(this);
    }

    private void converge() {
        int floor = (int) Math.ceil(spec.tasks * spec.minimumPercent / 100.0);
        boolean overlapping = keepsOldTasks();
        for (EcsTask task : tasks()) {
            boolean spare = (!task.serving() || serving() > floor) && !overlapping;
            if (!task.deployment.equals(primary) && spare && !task.isProtected()) {
                task.stop("a deployment replaces it");
            }
        }
        List<EcsTask> current = new ArrayList<>(
                tasks().stream().filter(task -> task.deployment.equals(primary)).toList());
        // A scale-in goes by zone alone, and so may take a task that serves and leave one that is starting.
        for (int extra = current.size() - spec.tasks; extra > 0; extra--) {
            current.stream()
                    .filter(task -> !task.isProtected())
                    .max(Comparator.comparing((EcsTask task) -> tasksIn(task.zone))
                            .thenComparing(task -> task.zone))
                    .ifPresent(task -> {
                        task.scaledIn = true;
                        task.stop("scaled in");
                        current.remove(task);
                    });
        }
        int room = Math.min(capacity, spec.tasks * spec.maximumPercent / 100) - tasks().size();
        for (int i = 0; i < Math.min(room, spec.tasks - current.size()); i++) {
            launch();
        }
        if (deployingSince != null
                && tasks().stream()
                        .allMatch(task -> task.deployment.equals(primary) && task.readyBy(world.time.now()))) {
            world.time.note(this, "ends its deployment");
            rollout = Service.Rollout.COMPLETED;
            completed = primary;
            deployingSince = null;
        }
    }

    /** Whether the deployment is still shifting traffic, or baking. */
    private boolean keepsOldTasks() {
        Duration overlap = spec.strategy.overlap();
        Instant readyBy = world.time.now().minus(overlap);
        boolean keeps = deployingSince != null
                && !overlap.isZero()
                && spec.tasks > 0
                && tasks().stream().noneMatch(task -> task.deployment.equals(primary) && task.readyBy(readyBy));
        if (keeps) {
            world.time.after(ofSeconds(30), this::schedule);
        }
        return keeps;
    }

    int emptiestZone() {
        return Collections.min(List.of(0, 1, 2), Comparator.comparing(this::tasksIn));
    }

    private long tasksIn(int zone) {
        return tasks().stream().filter(task -> task.zone == zone).count();
    }

    private void launch() {
        var task = new EcsTask(world, this, spec.id.name().replace(':', '-') + "-" + (history.size() + 1), primary);
        history.add(task);
        live.add(task);
        world.ecs.add(task);
    }

    Service describe() {
        List<Service.Deployment> all =
                new ArrayList<>(List.of(new Service.Deployment(primary, true, rollout, definition.arn() + revision)));
        if (tasks().stream().anyMatch(task -> !task.deployment.equals(primary))) {
            all.add(new Service.Deployment("older", false, Service.Rollout.COMPLETED, definition.arn()));
        }
        int running = (int) history.stream().filter(EcsTask::counted).count();
        return new Service(
                !deleted,
                !spec.codeDeploy,
                spec.daemon,
                new Service.Counts(spec.tasks, running, spec.minimumPercent, spec.maximumPercent),
                spec.balancer != null,
                spec.healthGrace,
                Map.copyOf(tags),
                all,
                spec.strategy,
                spec.balancer == null ? List.of() : spec.balancer.groups(spec));
    }

    @Override
    public String toString() {
        return spec.id.name();
    }
}
