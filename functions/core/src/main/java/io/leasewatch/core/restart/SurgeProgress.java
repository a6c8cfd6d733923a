package io.leasewatch.core.restart;

import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.Target;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.judge.TaskHealth;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.state.Call;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.SurgeState;
import io.leasewatch.core.state.SurgeState.Undo;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one look shows of a surge: whose count the service has, whether the new tasks are good, and which tasks should stay. */
record SurgeProgress(Claim claim, SurgeState surge, JudgedService judged, Service service, Instant now) {
    /** ECS gets at least this long to retire tasks, even if the claim's time was up when the count was lowered. */
    private static final Duration TO_SCALE_IN = Duration.ofMinutes(5);

    private static final Duration LAG = Duration.ofMinutes(1);

    /** Empty if ECS did not describe the service. */
    static Optional<SurgeProgress> of(Claim claim, JudgedService judged, Instant now) {
        return Optional.ofNullable(judged.service())
                .map(service -> new SurgeProgress(claim, Objects.requireNonNull(claim.surge()), judged, service, now));
    }

    /** The stored record, with what this look adds to it. */
    SurgeState advanced(ServiceState state, List<Control> controls) {
        int count = judged.desired();
        if (surge.settledAt() != null) {
            boolean spared = lastingCount() > surge.from()
                    && tasks().anyMatch(task -> surge.retiring().contains(arn(task)));
            return spared ? surge.withUndo(countChanged(false)) : surge;
        }
        Call raise = claim.calls().get(0);
        if (!raise.unanswered() && !raise.is(Outcome.Status.DELIVERED)) {
            return surge.withSettledAt(now);
        }
        if (count == surge.to()) {
            return interruption(controls)
                    .map(why -> new Undo(why, false))
                    .or(() -> fault(state).map(why -> new Undo(why + ", so the new tasks were retired", true)))
                    .map(surge::withUndo)
                    .orElse(surge);
        }
        if (count == surge.from() && surge.step() != null && surge.step().lowers()) {
            return surge.withSettledAt(now);
        }
        // ECS may not show the raise yet, and one that got no reply may still land.
        if ((count == surge.from() || raise.unanswered()) && !Times.reached(claim.answerBy(), now)) {
            return surge;
        }
        // Auto scaling that takes back each added task would otherwise be fought for ever.
        return surge.withSettledAt(now).withUndo(countChanged(count == surge.from() && !surge.told()));
    }

    private Undo countChanged(boolean failed) {
        return new Undo(
                "the surge was called off: something else, such as auto scaling, set the desired count to "
                        + judged.desired()
                        + (failed
                                ? "; if that goes on, suspend its scale-in for a while, or deploy the service yourself"
                                : ""),
                failed);
    }

    private Optional<String> interruption(List<Control> controls) {
        if (Control.inForce(controls, Control.Kind.PAUSE, judged.id(), now).isPresent()) {
            return Optional.of("the surge was called off by a pause");
        }
        if (deployed()) {
            return Optional.of("the surge was called off for a deployment");
        }
        return judged.observed().complete()
                        && tasks().findAny().isPresent()
                        && tasks().allMatch(SurgeProgress::optedOut)
                ? Optional.of("the surge was called off, since the service has opted out")
                : Optional.empty();
    }

    private static boolean optedOut(ObservedTask task) {
        return !task.policy().optedIn()
                || task.policy()
                        .options()
                        .map(Options::mode)
                        .collect(Collectors.toSet())
                        .equals(Set.of(Options.Mode.NOOP));
    }

    private Optional<String> fault(ServiceState state) {
        if (tasks().anyMatch(this::runsOtherCode)) {
            return Optional.of("a new task ran another image than the old ones");
        }
        if (tasks().anyMatch(task -> isNew(task) && judged.health(task) == TaskHealth.UNHEALTHY)) {
            return Optional.of("a new task turned unhealthy");
        }
        if (!NewTasks.of(claim, judged).staleFindings(now).isEmpty()) {
            return Optional.of("a new task was stale too");
        }
        if (state.trials().values().stream()
                .anyMatch(
                        trial -> trial.failure() != null && trial.failure().at().isAfter(claim.at()))) {
            return Optional.of("the change was halted");
        }
        return Times.reached(claim.verifyBy(), now) && judged.observed().complete() && !newTasksAreUp()
                ? Optional.of("ECS had not placed enough healthy tasks after "
                        + Times.format(Duration.between(claim.at(), claim.verifyBy())) + " (see the service's events)")
                : Optional.empty();
    }

    /** Whether the count is still the one that the surge set, and so ours to lower. */
    boolean raised() {
        return surge.settledAt() == null && judged.desired() == surge.to();
    }

    /** Whether the stale tasks can go. New tasks whose secrets can't be checked in time have still read them last. */
    boolean ready() {
        return surge.undo() == null
                && newTasksAreUp()
                && (!NewTasks.of(claim, judged).unchecked(now) || Times.reached(claim.verifyBy(), now));
    }

    private boolean newTasksAreUp() {
        return tasks().filter(task -> !isTarget(task)).count() >= surge.from()
                && tasks().filter(this::isNew).allMatch(this::healthy);
    }

    boolean deployed() {
        return service.deploying()
                || !Objects.equals(service.primaryId(), claim.goal().priorDeployment());
    }

    /** Whether ECS has yet to pick the tasks to stop, after a count that will stay. */
    boolean scalingIn() {
        return tasks().count() > lastingCount() && !deployed() && !outOfTime();
    }

    /** Whether nothing of ours is left on the service. Tasks that drain still count against its {@code maximumPercent}. */
    boolean over() {
        if (surge.settledAt() == null || surge.protectedUntil().stream().anyMatch(now::isBefore)) {
            return false;
        }
        return deployed()
                || outOfTime()
                || (judged.observed().complete()
                        && !scalingIn()
                        && service.counts().running() <= lastingCount());
    }

    private boolean outOfTime() {
        return Times.reached(
                Times.max(
                        claim.verifyBy(),
                        Objects.requireNonNull(surge.settledAt()).plus(TO_SCALE_IN)),
                now);
    }

    /** The count that the service is left with. ECS can show the raised one for a while after it was lowered. */
    int lastingCount() {
        Instant settledAt = surge.settledAt();
        if (settledAt == null) {
            return surge.from();
        }
        boolean lagging =
                judged.desired() == surge.to() && !surge.retiring().isEmpty() && now.isBefore(settledAt.plus(LAG));
        return lagging ? surge.from() : judged.desired();
    }

    /**
     * The tasks, beginning with those that should stay.
     *
     * @param forward whether the stale tasks are to go. Until then the old tasks come first, in case the count is lowered early
     */
    List<Task> byWorth(boolean forward) {
        Set<String> stale = judged.staleTasks().stream()
                .map(JudgedTask::task)
                .map(Task::arn)
                .collect(Collectors.toSet());
        Comparator<ObservedTask> safest =
                Comparator.comparing(this::runsOtherCode).thenComparing(task -> !healthy(task));
        return tasks().sorted(
                        forward
                                ? safest.thenComparing(this::isTarget).thenComparing(task -> stale.contains(arn(task)))
                                : safest.thenComparing(this::isNew))
                .map(ObservedTask::task)
                .toList();
    }

    /** No deployment waits for the load balancer here, so where its checks can't be read, they are given time to fail. */
    private boolean healthy(ObservedTask task) {
        boolean unproven = isNew(task)
                && judged.observed().details().target(task.task()) == Target.Health.UNKNOWN
                && service.awaitsBalancer(task.task(), now);
        return !unproven && judged.healthy().contains(arn(task));
    }

    private boolean runsOtherCode(ObservedTask task) {
        return task.task().containers().stream().anyMatch(container -> {
            Set<String> old = surge.digests().get(container.name());
            return old != null && container.imageDigest() != null && !old.contains(container.imageDigest());
        });
    }

    private boolean isNew(ObservedTask task) {
        return NewTasks.isNew(task.task(), claim);
    }

    private boolean isTarget(ObservedTask task) {
        return claim.goal().targets().contains(arn(task));
    }

    private Stream<ObservedTask> tasks() {
        return judged.observed().tasks().stream();
    }

    private static String arn(ObservedTask task) {
        return task.task().arn();
    }
}
