package io.leasewatch.core.rollout;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.TaskHealth;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Advice;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.SecretNames;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Trial;
import io.leasewatch.core.state.WatchedTasks;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps one service's record of the changes that it was made to take: soaking, proven or failed. */
public final class Trials {
    /** For this long after its soak, a service's trouble is put down to the change even if nobody waits for it. */
    static final Duration CLOSE_WATCH = Duration.ofHours(1);

    private static final Duration PROVEN_KEPT = Duration.ofDays(1);

    /** As long as the table keeps the reset that ends a halt. */
    private static final Duration FAILED_KEPT = Duration.ofDays(30);

    private static final int MOST_NAMED = 3;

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
        boolean reloaded = !action.replacesTasks()
                && judged.tasks().stream().noneMatch(task -> judged.health(task.observed()) == TaskHealth.UNHEALTHY);
        changes.forEach((change, secrets) -> {
            Trial earlier = trials.get(change.source());
            if (earlier == null || earlier.detached() || !earlier.version().equals(change.version())) {
                trials.put(
                        change.source(),
                        Trial.begun(change.version(), new Trial.Taking(now, secrets, definition, reloaded)));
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
        // A trial that was stored without its task definition would match no task, and so could never fail.
        judged.observed().tasks().stream()
                .map(ObservedTask::task)
                .max(Comparator.comparing(Task::createdAt))
                .ifPresent(newest -> trials.replaceAll((source, trial) ->
                        trial.taking().definitionArn() == null ? trial.under(newest.definitionArn()) : trial));
        var symptoms = new Symptoms(state, judged);
        WatchedTasks watched = symptoms.watched(trials.values(), lastClaim, now);
        Instant lastTaken =
                trials.values().stream().map(trial -> trial.taking().at()).reduce(Instant.MIN, Times::max);

        List<Change> failed = new ArrayList<>();
        List<String> secrets = new ArrayList<>();
        String symptom = null;
        for (String source : List.copyOf(trials.keySet())) {
            Trial trial = Objects.requireNonNull(trials.get(source));
            boolean suspect = trial.failure() == null
                    && (closelyWatched(trial, now) || trial.taking().at().equals(lastTaken));
            String found =
                    suspect ? symptoms.failure(trial, watched, lastClaim, now).orElse(null) : null;
            if (found != null) {
                trial = trial.failed(now, found);
                failed.add(new Change(source, trial.version()));
                secrets.addAll(trial.taking().secrets());
                symptom = found;
            } else if (trial.failure() == null && trial.provenAt() == null) {
                trial = soaked(source, trial, state, judged, missesATask(state, judged), now);
            }
            trials.put(source, trial);
        }
        trials.entrySet().removeIf(trial -> over(trial.getKey(), trial.getValue(), state, judged, now));
        ServiceState next = with(state, trials, watched);
        return symptom == null
                ? next
                : next.withEvent(stamp.event(
                        Event.Type.ACTION_FAILED,
                        state.id(),
                        Event.Subject.NONE.about(SecretNames.of(
                                secrets, failed.stream().map(Change::source).toList())),
                        List.of(),
                        halt(state.id(), failed, symptom) + ", so no other service gets it; "
                                + haltAdvice(state.id())));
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
        return since == null ? null : since.plus(soak(judged));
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
                        .allMatch(trial -> symptoms.unhealthy(trial, now).count() * 10 < Math.max(1, judged.desired()))
                && !lostATaskAfter(state, judged.steady() ? now.minus(soak(judged)) : Instant.MIN);
    }

    /** Says how a change harmed this service soon after it was taken, until the service has recovered or is reset. */
    public static Optional<String> harm(ServiceState state, JudgedService judged) {
        Service service = judged.service();
        WatchedTasks watched = state.watched();
        boolean recovered = judged.steady()
                && (service == null || !service.halted())
                && (watched == null || watched.losses().isEmpty());
        List<Change> changes = new ArrayList<>();
        String symptom = null;
        for (var entry : new TreeMap<>(state.trials()).entrySet()) {
            Trial trial = entry.getValue();
            Trial.Failure failure = trial.failure();
            if (!recovered && !trial.detached() && failure != null && closelyWatched(trial, failure.at())) {
                changes.add(new Change(entry.getKey(), trial.version()));
                symptom = failure.symptom();
            }
        }
        return Optional.ofNullable(symptom).map(found -> halt(state.id(), changes, found));
    }

    /** Any of the changes that a service took together may be the cause. */
    static String halt(ServiceId service, List<Change> changes, String symptom) {
        return service + " took "
                + changes.stream().limit(MOST_NAMED).map(Changes::describe).collect(Collectors.joining(" and "))
                + (changes.size() > MOST_NAMED ? " and more" : "") + ", and " + symptom;
    }

    public static String haltAdvice(ServiceId failed) {
        return "write a good version, or if the secret is not the cause: " + Advice.reset(failed);
    }

    /** Whether the service is trying a change, or proved one within the last hour. */
    public static boolean closelyWatched(ServiceState state, Instant now) {
        return state.trials().values().stream()
                .anyMatch(trial -> trial.failure() == null && closelyWatched(trial, now));
    }

    /** Whether a task that held a change at the last look has gone since. */
    public static boolean missesATask(ServiceState state, JudgedService judged) {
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

    private static Trial soaked(
            String source, Trial trial, ServiceState state, JudgedService judged, boolean lostATask, Instant now) {
        if (lostATask || state.claim() != null || !judged.steady() || !freshWith(source, trial, judged)) {
            return trial.soaking(null);
        }
        Instant since = Objects.requireNonNullElse(trial.soakingSince(), now);
        return Times.reached(since.plus(soak(judged)), now) ? trial.proven(now) : trial.soaking(since);
    }

    private static boolean freshWith(String source, Trial trial, JudgedService judged) {
        boolean behind = judged.findings()
                .anyMatch(finding -> finding.sourceUnavailable()
                        || (finding.change() != null
                                && finding.change().source().equals(source)));
        return !behind
                && !judged.tasks().isEmpty()
                && carriers(trial, judged)
                        .allMatch(secret -> source.equals(Changes.UNKNOWN_SOURCE)
                                ? secret.holding().loaded() != null
                                        && Changes.unexplainedDrift(secret).isEmpty()
                                : known(secret));
    }

    /** No evidence is no proof. A lease or certificate that shares the file and can't be judged is another matter. */
    private static boolean known(JudgedSecret secret) {
        List<Finding> ofOthers = secret.checks().stream()
                .filter(reading -> reading.kind() == CredentialCheck.Kind.LEASE
                        || reading.kind() == CredentialCheck.Kind.CERTIFICATE)
                .flatMap(reading -> reading.findings().stream())
                .toList();
        return secret.findings().stream().allMatch(finding -> finding.stale() || ofOthers.contains(finding));
    }

    private static Stream<JudgedSecret> carriers(Trial trial, JudgedService judged) {
        return judged.tasks().stream()
                .flatMap(task -> task.secrets().stream())
                .filter(secret ->
                        trial.taking().secrets().contains(secret.policy().name()));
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
        return judged.desired() == 0 || unwatched || driftedAgain;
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

    private static Duration soak(JudgedService judged) {
        return judged.options().map(options -> options.timing().soak()).reduce(Duration.ZERO, Times::max);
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
