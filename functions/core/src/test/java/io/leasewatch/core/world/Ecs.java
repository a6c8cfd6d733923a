package io.leasewatch.core.world;

import static java.time.Duration.ofSeconds;

import io.leasewatch.core.fleet.EcrAnswer;
import io.leasewatch.core.fleet.EcrImage;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Host;
import io.leasewatch.core.fleet.Restarter;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Target;
import io.leasewatch.core.fleet.TargetGroup;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.fleet.TaskList;
import io.leasewatch.core.plan.rule.Protected;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.reload.ReloadSender;
import io.leasewatch.core.reload.ReloadTarget;
import io.leasewatch.core.reload.Route;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Claim;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** ECS and Systems Manager, as the watchdog sees them. */
public final class Ecs implements Fleet, Restarter, ReloadSender {
    private static final int PAGE = 6;

    public final List<Act> acts = new ArrayList<>();
    public final Set<String> deletedClusters = new HashSet<>();
    public final Registry registry;

    /** Whether it says of every stopped task that the task itself failed. */
    public boolean blamesEveryStop;

    /** From Run Command's acceptance to its result. */
    public Duration runCommandDelay = ofSeconds(5);

    private final World world;
    private final Map<ServiceId, EcsService> services = new LinkedHashMap<>();
    private final Map<String, TaskDefinition> definitions = new HashMap<>();
    private final Map<String, EcsTask> tasks = new HashMap<>();
    private final Map<String, Outcome> results = new HashMap<>();
    private final List<EcsTask> awaitingCommand = new ArrayList<>();

    Ecs(World world) {
        this.world = world;
        this.registry = new Registry(world.time);
    }

    void add(EcsService service) {
        services.put(service.spec.id, service);
        definitions.put(service.definition.arn(), service.definition);
    }

    void add(EcsTask task) {
        tasks.put(task.arn, task);
        tasks.put(task.id, task);
    }

    public Collection<EcsService> all() {
        return services.values();
    }

    public boolean commandOnItsWayTo(EcsTask task) {
        return awaitingCommand.contains(task) || world.orders.waitsFor(task);
    }

    @Override
    public List<String> clusters() {
        return services.keySet().stream()
                .map(ServiceId::cluster)
                .filter(cluster -> !deletedClusters.contains(cluster))
                .distinct()
                .toList();
    }

    /** A token stands for a place in the list, whichever tasks have come or gone since. */
    @Override
    public TaskList.Page taskPage(TaskList list, String token) {
        List<String> arns = new ArrayList<>();
        int from = token == null ? 0 : Integer.parseInt(token);
        int first = 0;
        for (EcsService service : services.values()) {
            ServiceId id = service.spec.id;
            first += 1_000_000;
            if (id.cluster().equals(list.cluster())
                    && !service.hiddenFromListings
                    && (list.service() == null || id.name().equals(list.service()))) {
                for (int i = Math.max(0, from - first); i < service.history.size(); i++) {
                    if (service.history.get(i).stopped() == list.stopping()) {
                        if (arns.size() == PAGE) {
                            return new TaskList.Page(arns, String.valueOf(first + i));
                        }
                        arns.add(service.history.get(i).arn);
                    }
                }
            }
        }
        return new TaskList.Page(arns, null);
    }

    @Override
    public List<Task> tasks(String cluster, List<String> arns) {
        return arns.stream().map(arn -> tasks.get(arn).describe()).toList();
    }

    @Override
    public Map<String, Service> services(String cluster, Collection<String> names) {
        Map<String, Service> found = new HashMap<>();
        names.forEach(name ->
                found.put(name, services.get(new ServiceId(cluster, name)).describe()));
        return found;
    }

    @Override
    public TaskDefinition definition(String arn) {
        return definitions.get(arn);
    }

    @Override
    public String roleId(String roleArn) {
        return Table.ROLE_ID;
    }

    @Override
    public Map<String, Host> hosts(String cluster, Collection<String> arns) {
        return Map.of("host", new Host("i-1", true));
    }

    @Override
    public Set<String> protectedTasks(String cluster, List<String> arns) {
        return protections(cluster, arns).keySet();
    }

    @Override
    public List<Task> stoppingTasks(ServiceId id) {
        return services.get(id).history.stream()
                .filter(EcsTask::stopped)
                .map(EcsTask::describe)
                .toList();
    }

    @Override
    public List<Target> targets(TargetGroup group) {
        String[] parts = group.arn().split("[/#]", 3);
        EcsService service = services.get(new ServiceId(parts[0], parts[1]));
        return service.spec.balancer.targets(service, parts[2], world.time.now());
    }

    @Override
    public EcrAnswer image(EcrImage image) {
        return registry.describe(image);
    }

    @Override
    public Set<String> platformDigests(EcrImage index) {
        return Set.of(registry.reported(index.version()));
    }

    @Override
    public Outcome redeploy(ServiceId id) {
        EcsService service = services.get(id);
        if (service.deleted()) {
            return refusal();
        }
        act(Action.REDEPLOY, service, null);
        if (!service.ignoresRestarts) {
            service.deploy();
        }
        return Outcome.exited(0, "");
    }

    @Override
    public Outcome stop(String cluster, String taskArn, String reason) {
        EcsTask task = tasks.get(taskArn);
        act(Action.STOP, task.service, task);
        if (!task.service.ignoresRestarts && !task.stopped()) {
            task.stoppedByWatchdog = true;
            task.stop(reason);
            task.service.schedule();
        }
        return Outcome.exited(0, "");
    }

    @Override
    public Outcome scale(ServiceId id, int count) {
        EcsService service = services.get(id);
        if (service.deleted()) {
            return refusal();
        }
        Claim claim = world.table.stateOf(service).claim();
        if (claim != null && count == claim.surge().to()) {
            act(Action.SURGE, service, null);
        }
        world.time.note("WATCHDOG:", "scales " + service + " to " + count);
        world.beforeScale.accept(service, count);
        service.setCount(count);
        world.afterScale.accept(service);
        return Outcome.exited(0, "");
    }

    @Override
    public Protected protect(String cluster, List<String> taskArns, Duration length) {
        Instant end = world.time.now().plus(length);
        setProtection(taskArns, end);
        return new Protected(Outcome.exited(0, ""), Set.of(end));
    }

    @Override
    public Outcome release(String cluster, List<String> taskArns) {
        setProtection(taskArns, world.time.now());
        return Outcome.exited(0, "");
    }

    private void setProtection(List<String> taskArns, Instant end) {
        List<EcsTask> named = taskArns.stream().map(tasks::get).toList();
        world.time.note("WATCHDOG:", (world.time.reached(end) ? "releases " : "protects ") + named);
        for (EcsTask task : named) {
            world.beforeProtection.accept(task);
            task.scaleInProtected = false;
            task.protectedUntil = end;
        }
        world.time.after(Duration.between(world.time.now(), end), named.get(0).service::schedule);
    }

    @Override
    public Map<String, Instant> protections(String cluster, List<String> taskArns) {
        return taskArns.stream()
                .map(tasks::get)
                .filter(EcsTask::isProtected)
                .collect(Collectors.toMap(
                        task -> task.arn,
                        task -> task.scaleInProtected ? task.createdAt.plus(Duration.ofDays(2)) : task.protectedUntil));
    }

    @Override
    public Outcome send(ReloadTarget destination, Command command, Duration timeLimit) {
        EcsTask task = tasks.get(destination.taskArn());
        act(command instanceof Command.Signal ? Action.SIGNAL : Action.SCRIPT, task.service, task);
        if (destination.route() == Route.EXEC) {
            return task.command();
        }
        String ticket = destination.address() + "/" + acts.size();
        awaitingCommand.add(task);
        world.time.after(runCommandDelay, () -> {
            awaitingCommand.remove(task);
            results.put(ticket, task.command());
        });
        return Outcome.pending(ticket);
    }

    @Override
    public Outcome collect(ReloadTarget destination, String ticket) {
        return results.getOrDefault(ticket, Outcome.pending(ticket));
    }

    static Outcome refusal() {
        return new Outcome(Outcome.Status.FAILED, "was refused", null, null, null);
    }

    EcsTask task(String id) {
        return tasks.get(id);
    }

    void act(Action action, EcsService service, EcsTask task) {
        var act = new Act(world.time.now(), action, service, task);
        world.time.note("WATCHDOG:", act.toString());
        acts.add(act);
        world.beforeAct.accept(act);
    }
}
