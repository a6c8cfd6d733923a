package io.leasewatch.core.audit;

import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.ForwardingFleet;
import io.leasewatch.core.fleet.Task;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Shows every task that can hold a secret as running: also one that is starting, and one that ECS no longer wants and
 * that has yet to stop. A sweep leaves those out, since it can do nothing for them.
 */
final class LiveTasks extends ForwardingFleet {
    private final Map<String, Task.Status> statuses = new ConcurrentHashMap<>();

    LiveTasks(Fleet fleet) {
        super(fleet);
    }

    /** By ARN, what the tasks that were read are really doing. */
    Map<String, Task.Status> statuses() {
        return statuses;
    }

    /** The stopping tasks are listed last, so that a task that begins to stop meanwhile is in one list or both. */
    @Override
    public Iterable<List<String>> taskPages(String cluster, @Nullable String service) {
        return () -> new Iterator<>() {
            private final Iterator<List<String>> wanted =
                    LiveTasks.super.taskPages(cluster, service).iterator();
            private final Iterator<List<String>> stopping =
                    stoppingTaskPages(cluster).iterator();

            @Override
            public boolean hasNext() {
                return wanted.hasNext() || stopping.hasNext();
            }

            @Override
            public List<String> next() {
                return wanted.hasNext() ? wanted.next() : stopping.next();
            }
        };
    }

    @Override
    public List<Task> tasks(String cluster, List<String> arns) {
        List<Task> tasks = super.tasks(cluster, arns);
        tasks.forEach(task -> statuses.put(task.arn(), task.status()));
        return tasks.stream().map(task -> ended(task) ? task : asRunning(task)).toList();
    }

    private static boolean ended(Task task) {
        return task.ending() != null && !task.ending().draining();
    }

    private static Task asRunning(Task task) {
        return new Task(
                task.arn(),
                task.service(),
                task.definitionArn(),
                Task.Status.RUNNING,
                task.health(),
                task.createdAt(),
                task.startedAt(),
                task.roleOverride(),
                task.hostArn(),
                task.execEnabled(),
                task.containers(),
                Task.Addresses.NONE,
                null);
    }
}
