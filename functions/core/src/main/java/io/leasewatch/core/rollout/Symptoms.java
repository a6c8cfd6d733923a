package io.leasewatch.core.rollout;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.judge.TaskHealth;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.restart.RestartMethods;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Trial;
import io.leasewatch.core.state.WatchedTasks;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks for signs that a change has harmed a service that took it: unhealthy tasks, or tasks that keep stopping. */
final class Symptoms {
    private static final int MOST_WATCHED = 10;
    private static final int STOPS_THAT_HALT = 3;
    private static final Duration TOGETHER = Duration.ofMinutes(1);
    private static final Duration LOSSES_KEPT = Duration.ofMinutes(30);

    private final ServiceState state;
    private final JudgedService judged;
    private final Map<String, JudgedTask> verdicts;

    Symptoms(ServiceState state, JudgedService judged) {
        this.state = state;
        this.judged = judged;
        this.verdicts = judged.tasks().stream()
                .collect(Collectors.toMap(task -> task.task().arn(), task -> task));
    }

    /** The tasks that hold the change and are unhealthy. A credential that has ended explains that well enough. */
    Stream<JudgedTask> unhealthy(Trial trial, Instant now) {
        return judged.tasks().stream()
                .filter(task -> holds(task.observed(), trial) && judged.health(task.observed()) == TaskHealth.UNHEALTHY)
                .filter(task -> !Times.reached(task.deadline(), now));
    }

    /** One bad host should not halt a large service's change, so it takes a tenth of the tasks more than were unhealthy before. */
    boolean worse(Trial trial, long unhealthy) {
        long more = unhealthy - trial.before().unhealthy();
        return !trial.before().down() && more > 0 && more * 10 >= judged.desired();
    }

    /** ECS lists a stopped task for an hour, so a look after the change can still show that tasks were failing before it. */
    Trial withEarlierStops(Trial trial) {
        Trial.Baseline before = trial.before();
        if (before.stopsAnHour() != null || judged.observed().details().stopping() == null) {
            return trial;
        }
        Instant taken = trial.taking().at();
        List<Instant> stops = stopped()
                .map(Task::ending)
                .filter(ending -> ending != null && ending.ownFault())
                .map(Task.Ending::at)
                .filter(at -> Times.reached(at, taken) && !Times.reached(at, taken.minus(LOSSES_KEPT)))
                .toList();
        // Tasks that stopped together, and only once, were not failing over and over.
        Duration span = Duration.between(
                stops.stream().reduce(taken, Times::min), stops.stream().reduce(Instant.EPOCH, Times::max));
        int rate = span.compareTo(TOGETHER) < 0
                ? 0
                : (int) Duration.ofHours(stops.size()).dividedBy(Duration.between(Collections.min(stops), taken));
        return trial.comparedWith(new Trial.Baseline(before.unhealthy(), before.down(), rate));
    }

    private Stream<Task> stopped() {
        return Objects.requireNonNullElse(judged.observed().details().stopping(), List.<Task>of()).stream();
    }

    /**
     * What has gone wrong, if the change is to blame.
     *
     * @param lastClaim the claim as it was before this look
     */
    Optional<String> failure(Trial trial, WatchedTasks watched, @Nullable Claim lastClaim, Instant now) {
        if (trial.before().down()) {
            return Optional.empty();
        }
        // A task whose sources can't be read may be unhealthy because its lease has ended.
        long unhealthy = unhealthy(trial, now)
                .filter(task -> task.findings().stream().noneMatch(Finding::sourceUnavailable))
                .count();
        // ECS stops a task that stays unhealthy, so where tasks were failing already, only their rate can show harm.
        if (trial.before().stops() == 0 && worse(trial, unhealthy)) {
            return Optional.of(
                    (judged.desired() == 1 ? "its task" : unhealthy + " of its " + judged.desired() + " tasks")
                            + " turned unhealthy");
        }
        List<Instant> losses = watched.losses().stream()
                .filter(loss -> loss.isAfter(Objects.requireNonNullElse(
                        trial.healedAt(), trial.taking().at())))
                .toList();
        long minutes = Times.min(LOSSES_KEPT, Duration.between(trial.taking().at(), now))
                .toMinutes();
        long twiceAsManyAsBefore = 2L * trial.before().stops() * minutes / 60;
        // Tasks that stop together, and only once, more likely shared a cause outside the service.
        if (losses.size() >= STOPS_THAT_HALT + twiceAsManyAsBefore
                && Set.copyOf(losses).size() > 1) {
            return Optional.of("its tasks keep stopping");
        }
        return lastClaim != null && trial.provenAt() == null && trial.before().well() && deploymentFailed(lastClaim)
                ? Optional.of("its deployment failed")
                : Optional.empty();
    }

    private boolean deploymentFailed(Claim claim) {
        Service service = judged.service();
        if (service == null || !RestartMethods.deploys(claim.action())) {
            return false;
        }
        String prior = claim.goal().priorDeployment();
        WatchedTasks last = state.watched();
        boolean oursWasSeen =
                last != null && last.deployment() != null && !last.deployment().equals(prior);
        return Objects.equals(service.primaryId(), prior) ? oursWasSeen && !service.deploying() : service.halted();
    }

    /** Counts the watched tasks that have failed, and chooses those to watch next. A partial look changes nothing. */
    WatchedTasks watched(Collection<Trial> trials, @Nullable Claim lastClaim, Instant now) {
        WatchedTasks last = Objects.requireNonNullElse(state.watched(), WatchedTasks.NONE);
        Service service = judged.service();
        if (service == null || !(judged.observed().complete() || lacksOnlyDrainingTasks(service))) {
            return last;
        }
        List<Instant> losses = new ArrayList<>(last.losses());
        losses.removeIf(loss -> Times.reached(loss.plus(LOSSES_KEPT), now));
        Set<String> missing = new HashSet<>(last.taskIds());
        judged.observed().tasks().forEach(task -> missing.remove(task.task().id()));
        // A task may die of a signal that its app has no handler for, whatever the secret is.
        if (lastClaim != null
                && (lastClaim.action().replacesTasks() || lastClaim.goal().probe() != null)) {
            lastClaim.goal().targets().forEach(arn -> missing.remove(Task.idOf(arn)));
        }
        // No new task can start while its secrets can't be read, whatever they are.
        if (!judged.unavailable().isEmpty()) {
            missing.clear();
        }
        if (!missing.isEmpty() && judged.observed().details().stopping() == null) {
            // Why they stopped could not be read, so the next look asks again.
            return new WatchedTasks(
                    last.taskIds().stream()
                            .filter(id -> missing.contains(id) || listed(id))
                            .toList(),
                    service.primaryId(),
                    judged.desired(),
                    losses);
        }
        stopped()
                .filter(task -> missing.contains(task.id())
                        && task.ending() != null
                        && task.ending().ownFault())
                .forEach(unused -> losses.add(now));
        List<String> ids = judged.observed().tasks().stream()
                .filter(task -> meantToStay(task) && trials.stream().anyMatch(trial -> holds(task, trial)))
                .map(task -> task.task().id())
                .sorted()
                .limit(MOST_WATCHED)
                .toList();
        return new WatchedTasks(
                ids,
                service.primaryId(),
                judged.desired(),
                List.copyOf(losses.subList(Math.max(0, losses.size() - 2 * MOST_WATCHED), losses.size())));
    }

    /** ECS counts a failed task as running until it has drained, so a service whose tasks keep failing may never look complete. */
    private boolean lacksOnlyDrainingTasks(Service service) {
        long draining = stopped()
                .filter(task -> task.ending() != null && task.ending().draining() && !listed(task.id()))
                .count();
        return draining > 0
                && judged.observed().tasks().size() + draining
                        >= Math.min(service.counts().running(), service.counts().desired());
    }

    private boolean listed(String taskId) {
        return judged.observed().tasks().stream()
                .anyMatch(task -> task.task().id().equals(taskId));
    }

    private boolean meantToStay(ObservedTask task) {
        Claim claim = state.claim();
        if (claim != null && RestartMethods.deploys(claim.action())) {
            return startedAfter(task, claim.at());
        }
        return !judged.deploying() && judged.observed().tasks().size() <= judged.desired();
    }

    private boolean holds(ObservedTask task, Trial trial) {
        Trial.Taking taking = trial.taking();
        if (!task.task().definitionArn().equals(taking.definitionArn())) {
            return false;
        }
        JudgedTask verdict = verdicts.get(task.task().arn());
        boolean lacksIt = verdict != null
                && verdict.secrets().stream()
                        .anyMatch(secret ->
                                taking.secrets().contains(secret.policy().name()) && secret.verdict() == Verdict.STALE);
        return startedAfter(task, taking.at())
                || (taking.reloaded() && verdict != null && !lacksIt && !restartWillTell());
    }

    /** After a reload did harm, the restart that follows shows whether the secret or the reload was the cause. */
    private boolean restartWillTell() {
        return state.failures().harm() != null
                && judged.options()
                        .anyMatch(options ->
                                options.command() != null && options.onFailure() == Options.OnFailure.RESTART);
    }

    static boolean startedAfter(ObservedTask task, Instant time) {
        return task.task().createdAt().isAfter(time.minus(Times.SKEW));
    }
}
