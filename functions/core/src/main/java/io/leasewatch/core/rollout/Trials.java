package io.leasewatch.core.rollout;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.judge.TaskHealth;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Trial;
import io.leasewatch.core.state.WatchedTasks;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps one service's record of the changes that it was made to take: soaking, proven or failed. */
public final class Trials {
    /** For this long after its soak, a service's trouble is put down to the change even if nobody waits for it. */
    static final Duration CLOSE_WATCH = Duration.ofHours(1);

    private static final Duration PROVEN_KEPT = Duration.ofDays(1);

    /** As long as the table keeps the reset that ends a halt. */
    private static final Duration FAILED_KEPT = Duration.ofDays(30);

    private Trials() {}

    /**
     * The service is about to take these changes.
     *
     * @param changes with the names of the secrets that carry each
     */
    public static ServiceState begun(
            ServiceState state, JudgedService judged, Map<Change, Set<String>> changes, Action action, Instant now) {

        Map<String, Trial> trials = new TreeMap<>(state.trials());
        String definition = judged.staleAndOptedIn()
                .map(task -> task.task().definitionArn())
                .findFirst()
                .orElse(null);
        List<JudgedTask> unhealthy = judged.tasks().stream()
                .filter(task -> judged.health(task.observed()) == TaskHealth.UNHEALTHY)
                .toList();
        // A task whose credential has ended should recover with the remedy, though it may take a few checks to.
        int sick = (int) unhealthy.stream()
                .filter(task -> !Times.reached(task.deadline(), now))
                .count();
        // So should a service that an earlier change may have harmed.
        boolean harmed = state.trials().values().stream()
                .anyMatch(trial ->
                        !trial.proven() && !trial.detached() && trial.before().well());
        var before = harmed
                ? Trial.Baseline.WELL
                : new Trial.Baseline(sick, sick > 0 && judged.healthy().isEmpty(), null);
        boolean reloaded = !action.replacesTasks() && before.unhealthy() == unhealthy.size();
        changes.forEach((change, secrets) -> {
            Trial earlier = trials.get(change.source());
            if (earlier == null || earlier.detached() || !earlier.version().equals(change.version())) {
                trials.put(
                        change.source(),
                        Trial.begun(change.version(), new Trial.Taking(now, secrets, definition, reloaded))
                                .comparedWith(before));
            }
        });
        return with(state, trials, state.watched());
    }

    /**
     * Brings each trial up to date with a new look.
     *
     * @param lastClaim the claim as it was before this look
     */
    public static ServiceState reviewed(
            ServiceState state, JudgedService judged, @Nullable Claim lastClaim, EventStamp stamp) {
        Instant now = stamp.now();
        if (state.trials().isEmpty()) {
            return state;
        }
        Map<String, Trial> trials = new TreeMap<>(state.trials());
        var symptoms = new Symptoms(state, judged);
        // A trial that was stored without its task definition would match no task, and so could never fail.
        trials.replaceAll((source, trial) -> symptoms.withEarlierStops(
                trial.taking().definitionArn() == null ? underTheCurrentDefinition(trial, judged) : trial));
        WatchedTasks watched = symptoms.watched(trials.values(), lastClaim, now);
        Instant lastTaken =
                trials.values().stream().map(trial -> trial.taking().at()).reduce(Instant.MIN, Times::max);
        var soak = new Soak(state, judged);
        boolean undisturbed = !missesATask(state, judged);
        Map<String, Trial> failed = new TreeMap<>();
        trials.replaceAll((source, trial) -> {
            if (trial.failure() != null) {
                return recovering(source, trial, soak, undisturbed, now);
            }
            boolean suspect = closelyWatched(trial, now) || trial.taking().at().equals(lastTaken);
            Optional<String> symptom = suspect ? symptoms.failure(trial, watched, lastClaim, now) : Optional.empty();
            symptom.ifPresent(found -> failed.put(source, trial.failed(now, found)));
            return failed.getOrDefault(source, trial.proven() ? trial : soak.advanced(source, trial, undisturbed, now));
        });
        trials.entrySet().removeIf(trial -> over(trial.getKey(), trial.getValue(), state, judged, now));
        ServiceState next = with(state, trials, watched);
        return failed.isEmpty()
                ? next
                : next.withEvent(stamp.event(
                        Event.Type.ACTION_FAILED,
                        state.id(),
                        Event.Subject.NONE.about(Halts.secrets(failed)),
                        List.of(),
                        Halts.describe(state.id(), failed) + ", so no other service gets it; "
                                + Halts.advice(state.id())));
    }

    /** A failure ends once, by a second soak. If the harm comes back, only a reset or a later version ends it. */
    private static Trial recovering(String source, Trial trial, Soak soak, boolean undisturbed, Instant now) {
        if (superseded(source, trial, soak.judged())) {
            return trial.withAnotherChance().soaking(null);
        }
        if (trial.detached() || trial.healedAt() != null) {
            return trial;
        }
        Trial next = soak.advanced(source, trial, undisturbed, now);
        return next.proven() ? underTheCurrentDefinition(next, soak.judged()) : next;
    }

    private static Trial underTheCurrentDefinition(Trial trial, JudgedService judged) {
        return judged.observed().tasks().stream()
                .map(ObservedTask::task)
                .max(Comparator.comparing(Task::createdAt))
                .map(newest -> trial.under(newest.definitionArn()))
                .orElse(trial);
    }

    /** Drops the changes that the service has not proven, so that another service can try them. */
    public static ServiceState abandoned(ServiceState state) {
        Map<String, Trial> trials = new TreeMap<>(state.trials());
        trials.values().removeIf(trial -> trial.failure() == null && !trial.proven());
        trials.replaceAll((source, trial) -> trial.detach());
        return with(state, trials, null);
    }

    /** What outlasts a service. Deleting one that a change has broken does not make the change safe. */
    public static Map<String, Trial> failuresOf(ServiceState state, Instant now) {
        Map<String, Trial> failed = new TreeMap<>(state.trials());
        failed.values().removeIf(trial -> trial.failure() == null || expired(trial, now));
        failed.replaceAll((source, trial) -> trial.detach());
        return failed;
    }

    /** When the first of the service's soaks ends. */
    public static @Nullable Instant soakEnd(ServiceState state, JudgedService judged) {
        Instant since = Times.earliest(state.trials().values(), Trial::soakingSince);
        return since == null ? null : since.plus(new Soak(state, judged).length());
    }

    /** Whether this look saw the whole service, and nothing that casts doubt on a change that it has proven. */
    public static boolean looksWell(ServiceState state, JudgedService judged, Instant now) {
        Map<String, Trial> trials = state.trials();
        if (trials.isEmpty() || judged.observed().gone()) {
            return true;
        }
        var symptoms = new Symptoms(state, judged);
        return judged.observed().complete()
                && trials.values().stream()
                        .allMatch(trial -> !symptoms.worse(
                                trial, symptoms.unhealthy(trial, now).count()))
                && !missesATask(state, judged)
                && !lostATaskAfter(state, judged.steady() ? now.minus(new Soak(state, judged).length()) : Instant.MIN);
    }

    /** Whether a service that was not well when it took a change has finished restarting, and is no worse. */
    public static boolean noWorseThanBefore(ServiceState state, JudgedService judged) {
        return judged.observed().complete()
                && !judged.deploying()
                && judged.tasks().size() >= judged.desired()
                && state.trials().values().stream()
                        .anyMatch(trial -> trial.failure() == null
                                && !trial.before().well()
                                && (trial.before().down()
                                        || judged.healthy().size()
                                                >= judged.desired()
                                                        - trial.before().unhealthy()));
    }

    /** Whether a verdict on a change may depend on why some of the service's tasks have stopped. */
    public static boolean needsStoppedTasks(ServiceState state, JudgedService judged) {
        return missesATask(state, judged)
                || state.trials().entrySet().stream()
                        .anyMatch(trial -> trial.getValue().before().stopsAnHour() == null
                                && (superseded(trial.getKey(), trial.getValue(), judged)
                                        || judged.tasks().stream()
                                                .anyMatch(task ->
                                                        judged.health(task.observed()) == TaskHealth.UNHEALTHY)));
    }

    private static boolean superseded(String source, Trial trial, JudgedService judged) {
        return judged.findings()
                .map(Finding::change)
                .anyMatch(change -> change != null
                        && change.source().equals(source)
                        && !change.version().equals(trial.version()));
    }

    /** Whether the service is trying a change, or proved one within the last hour. */
    public static boolean closelyWatched(ServiceState state, Instant now) {
        return state.trials().values().stream()
                .anyMatch(trial -> trial.failure() == null && closelyWatched(trial, now));
    }

    /** Whether a task that held a change at the last look has gone since. */
    private static boolean missesATask(ServiceState state, JudgedService judged) {
        WatchedTasks watched = state.watched();
        return watched != null
                && !judged.observed().tasks().stream()
                        .map(task -> task.task().id())
                        .collect(Collectors.toSet())
                        .containsAll(watched.taskIds());
    }

    static boolean closelyWatched(Trial trial, Instant now) {
        return trial.provenAt() == null || now.isBefore(trial.provenAt().plus(CLOSE_WATCH));
    }

    /** Whether the trial can be forgotten: it ended long ago, or this service can no longer prove it. */
    private static boolean over(String source, Trial trial, ServiceState state, JudgedService judged, Instant now) {
        if (trial.failure() != null || trial.provenAt() != null) {
            return expired(trial, now);
        }
        if (!judged.observed().complete()
                || (judged.service() == null && !judged.id().standalone())) {
            return false;
        }
        List<ObservedTask> tasks = judged.observed().tasks();
        boolean unwatched = !tasks.isEmpty() && tasks.stream().noneMatch(task -> watches(task, trial));
        boolean driftedAgain =
                source.equals(Changes.UNKNOWN_SOURCE) && state.claim() == null && driftedAgain(trial, judged);
        boolean hopeless =
                !trial.before().well() && Times.reached(trial.taking().at().plus(PROVEN_KEPT), now);
        return judged.desired() == 0 || hopeless || unwatched || driftedAgain;
    }

    /** Whether a task that took the files, by starting or by reloading, has had them change once more. */
    private static boolean driftedAgain(Trial trial, JudgedService judged) {
        Instant earliest = Instant.parse(trial.version()).minus(Waves.TOGETHER);
        return judged.tasks().stream()
                .anyMatch(task -> task.secrets().stream()
                        .filter(secret -> Changes.unexplainedDrift(secret).isPresent())
                        .map(JudgedSecret::holding)
                        .map(holding -> Optional.ofNullable(holding.rewrittenAt(holding.loaded())))
                        .anyMatch(
                                reloaded -> reloaded.filter(earliest::isBefore).isPresent()
                                        || Symptoms.startedAfter(
                                                task.observed(), trial.taking().at())));
    }

    private static boolean watches(ObservedTask task, Trial trial) {
        Set<String> names = trial.taking().secrets();
        return task.policy().optedIn()
                && (names.isEmpty()
                        || task.receiptStatus() instanceof ReceiptStatus.Unread
                        // Vault's log may not show yet what a new task has read.
                        || ((task.log() != null || !task.task().running())
                                && task.task()
                                        .definitionArn()
                                        .equals(trial.taking().definitionArn()))
                        || !task.policy().everyFile().isEmpty()
                        || task.secrets().stream().anyMatch(secret -> names.contains(secret.name())));
    }

    private static boolean expired(Trial trial, Instant now) {
        return trial.failure() != null
                ? Times.reached(trial.failure().at().plus(FAILED_KEPT), now)
                : Times.reached(trial.provenAt(), now.minus(PROVEN_KEPT));
    }

    private static boolean lostATaskAfter(ServiceState state, Instant time) {
        WatchedTasks watched = state.watched();
        return watched != null && watched.losses().stream().anyMatch(time::isBefore);
    }

    /** Keeps the newest trials. */
    private static ServiceState with(ServiceState state, Map<String, Trial> trials, @Nullable WatchedTasks watched) {

        Map<String, Trial> kept = new TreeMap<>();
        trials.entrySet().stream()
                .sorted(Comparator.comparing((Map.Entry<String, Trial> trial) ->
                                trial.getValue().taking().at())
                        .reversed())
                .limit(Changes.MOST_TRACKED)
                .forEach(trial -> kept.put(trial.getKey(), trial.getValue()));
        return state.withTrials(kept, watched);
    }
}
