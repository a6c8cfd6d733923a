package io.leasewatch.core.world;

import static java.time.Duration.ofSeconds;

import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.OrderTable;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.state.Action;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The orders table, and the reporters that poll it. */
public final class Orders implements OrderTable {
    private static final Duration TIMEOUT = ofSeconds(30);
    private static final Map<String, Action> COMMANDS = Map.of(
            new Command.Signal("SIGHUP").nameIn("app"), Action.SIGNAL,
            new Command.Script(List.of("sh", "-c", "reload"), TIMEOUT).nameIn("app"), Action.SCRIPT,
            new Command.Post(":8080/reload", TIMEOUT).nameIn("app"), Action.HTTP);

    /** How long a reporter takes to see the next write; null if it never does. */
    public Supplier<Duration> delay = () -> ofSeconds(2);

    /** Each request to render, as the task's id and the versions. */
    public final List<String> requests = new ArrayList<>();

    private final World world;
    private final Map<EcsTask, Instant> waiting = new HashMap<>();
    private final Map<EcsTask, String> done = new HashMap<>();
    private final Map<EcsTask, Duration> intervals = new HashMap<>();

    Orders(World world) {
        this.world = world;
    }

    @Override
    public Optional<String> order(String taskId, String command, Instant expires, Duration timeout) {
        EcsTask task = world.ecs.task(taskId);
        world.ecs.act(COMMANDS.get(command), task.service, task);
        waiting.put(task, expires);
        whenSeen(() -> {
            if (waiting.remove(task, expires) && task.running()) {
                String outcome = world.time.now().isAfter(expires) ? "\"expired\"" : obey(task);
                done.put(
                        task,
                        "{\"command\":\"%s\",\"order\":%d,\"outcome\":%s}"
                                .formatted(command, expires.getEpochSecond(), outcome));
                task.report();
            }
        });
        return Optional.empty();
    }

    @Override
    public void requestRender(String taskId, Map<String, Integer> versions, Duration every) {
        EcsTask task = world.ecs.task(taskId);
        if (!versions.isEmpty()) {
            requests.add(taskId + " " + versions);
        }
        whenSeen(() -> {
            if (task.running() && !every.equals(intervals.put(task, every))) {
                task.report();
            }
            task.files.stream()
                    .filter(file -> versions.containsKey(file.secret.path()))
                    .forEach(task::render);
        });
    }

    /** Whether an order that the task may yet obey is in the table. */
    boolean waitsFor(EcsTask task) {
        return waiting.containsKey(task) && world.time.now().isBefore(waiting.get(task));
    }

    /** The receipt's member. */
    String json(EcsTask task) {
        if (!task.service.spec.takesOrders) {
            return "";
        }
        return ",\"orders\":{\"commands\":\"%s\",\"renders\":true,\"every\":%d,\"done\":[%s]}"
                .formatted(
                        String.join(" ", COMMANDS.keySet()),
                        intervals.getOrDefault(task, ofSeconds(60)).toSeconds(),
                        done.getOrDefault(task, ""));
    }

    private void whenSeen(Runnable step) {
        Duration after = delay.get();
        if (after != null) {
            world.time.after(after, step);
        }
    }

    /** An app that does not reload has opened no file. */
    private static String obey(EcsTask task) {
        int reloads = task.reloads;
        Outcome outcome = task.command();
        String unopened = task.files.stream()
                .filter(file -> task.reloads == reloads && !file.loaded.sameContent(file.rendered))
                .map(file -> file.rendered.digest())
                .collect(Collectors.joining(" "));
        return switch (outcome.status()) {
            case DELIVERED -> "\"delivered\",\"unopened\":\"" + unopened + "\"";
            case FAILED -> "\"failed\",\"code\":" + outcome.exitCode();
            case TIMED_OUT -> "\"timed-out\"";
            default -> "\"no-relay\"";
        };
    }
}
