package io.leasewatch.sandbox.ecs;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One pass of ECS's service scheduler over one service. */
final class Scheduler {
    private static final String BY_SCHEDULER = "ServiceSchedulerInitiated";

    private final Service service;
    private final ServiceSpec spec;
    private final Deployment primary;
    private final int desired;

    private Scheduler(Service service) {
        this.service = service;
        spec = service.spec;
        primary = service.primary();
        desired = service.desired();
    }

    /** Takes the next steps, and says whether nothing is left to do until something changes. */
    static boolean reconcile(Service service) {
        if (!service.active) {
            return true;
        }
        new Scheduler(service).tripBreaker();
        Scheduler pass = new Scheduler(service);
        pass.scaleIn();
        pass.retire(pass.launch());
        pass.complete();
        return service.isSteady();
    }

    private void tripBreaker() {
        int threshold = Math.max(3, Math.min(200, (desired + 1) / 2));
        if (!spec.breaker || !primary.is("IN_PROGRESS") || primary.failedTasks < threshold) {
            return;
        }
        primary.become("FAILED", "ECS deployment circuit breaker: tasks failed to start.");
        Optional<Deployment> lastGood =
                service.deployments.stream().filter(d -> d.is("COMPLETED")).findFirst();
        if (spec.rollback && lastGood.isPresent()) {
            Deployment back = lastGood.get();
            service.deployments.remove(back);
            service.deployments.add(0, back);
            back.failedTasks = 0;
            back.become("IN_PROGRESS", "ECS deployment circuit breaker: rolling back to deploymentId " + back.id + ".");
        }
    }

    /** Stops tasks in the fullest zone. ECS promises no more than that, so the newest goes first, healthy or not. */
    private void scaleIn() {
        for (int extra = current().size() - desired; extra > 0; extra--) {
            current().stream()
                    .filter(task -> !task.isProtected())
                    .max(Comparator.comparing((Task task) -> service.tasksIn(task.zone))
                            .thenComparing(task -> task.position))
                    .ifPresent(this::stop);
        }
    }

    /** Launches what fits under the ceiling, and gives how many more tasks must stop to make room for the rest. */
    private int launch() {
        if (primary.is("FAILED") || Instant.now().isBefore(primary.nextLaunch)) {
            return 0;
        }
        int missing = desired - current().size();
        int ceiling = Math.max(desired, desired * spec.maximumPercent / 100);
        while (missing > 0 && service.tasks.size() < Math.min(ceiling, service.capacity)) {
            Task launched = Task.launch(spec, primary.definition, primary, place());
            missing--;
            if (!launched.isWanted()) {
                return 0; // One failure a pass, so that the breaker and the backoff get their turn.
            }
        }
        return missing - (service.tasks.size() - service.tasks().size());
    }

    private @Nullable Host place() {
        if (!spec.daemon) {
            return spec.onHosts() ? spec.cluster.nextHost() : null;
        }
        return spec.cluster.hosts().stream()
                .filter(host ->
                        service.tasks.stream().noneMatch(task -> task.host().equals(Optional.of(host))))
                .findFirst()
                .orElseGet(spec.cluster::nextHost);
    }

    /** Stops old and sick tasks: once they are replaced or their room is needed, and never through the floor. */
    private void retire(int roomNeeded) {
        int floor = (desired * spec.minimumPercent + 99) / 100;
        int healthy = service.healthy();
        int room = roomNeeded;
        boolean keepsOld = keepsOldTasks();
        List<Task> outgoing = service.tasks().stream()
                .filter(task -> isSick(task) || (task.deployment != primary && !task.isProtected() && !keepsOld))
                .sorted(Comparator.comparing(Task::isHealthy))
                .toList();
        for (Task task : outgoing) {
            boolean may = task.isHealthy()
                    ? healthy > floor && (healthy > desired || room > 0)
                    : task.deployment != primary || primary.is("IN_PROGRESS") || healthy >= desired || room > 0;
            if (may) {
                healthy -= task.isHealthy() ? 1 : 0;
                room--;
                stop(task);
            }
        }
    }

    private boolean keepsOldTasks() {
        if (spec.overlap.isZero()) {
            return false;
        }
        if (primary.bakedAt == null
                && current().stream().filter(Task::isHealthy).count() >= desired) {
            primary.bakedAt = Instant.now().plus(spec.overlap);
        }
        return primary.bakedAt == null || Instant.now().isBefore(primary.bakedAt);
    }

    private void complete() {
        boolean alone = service.tasks.stream().allMatch(task -> task.deployment == primary);
        if (alone && primary.is("IN_PROGRESS") && service.healthy() >= desired) {
            primary.become("COMPLETED", "ECS deployment " + primary.id + " completed.");
            primary.failedTasks = 0;
            service.completed();
        }
        // The last completed deployment stays until the next completes, as a rollback needs it.
        service.deployments.removeIf(other -> other != primary
                && (primary.is("COMPLETED") || other.is("IN_PROGRESS"))
                && service.tasks.stream().noneMatch(task -> task.deployment == other));
    }

    private List<Task> current() {
        return service.tasks().stream()
                .filter(task -> task.deployment == primary && !isSick(task))
                .toList();
    }

    private boolean isSick(Task task) {
        return (task.healthStatus().equals("UNHEALTHY") || task.targetState().equals("unhealthy"))
                && task.startedAt()
                        .filter(at -> at.plus(spec.grace).isBefore(Instant.now()))
                        .isPresent();
    }

    private void stop(Task task) {
        if (isSick(task)) {
            task.fail(BY_SCHEDULER, "Task failed container health checks");
        } else {
            task.stop(BY_SCHEDULER, "Scaling activity initiated by (deployment " + primary.id + ")");
        }
    }
}
