package io.leasewatch.core.rollout;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.ServiceId;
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
import io.leasewatch.core.state.Learned;
import io.leasewatch.core.state.Notes;
import io.leasewatch.core.state.SecretNames;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.TrialNote;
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
        Map<String, Learned.Trial> trials = new TreeMap<>(state.learned().trials());
        Map<String, TrialNote> notes = notesOf(state, now);
        String definition = judged.staleAndOptedIn()
                .map(task -> task.task().definitionArn())
                .findFirst()
                .orElse(null);
        boolean reloaded = !action.replacesTasks()
                && judged.tasks().stream().noneMatch(task -> judged.health(task.observed()) == TaskHealth.UNHEALTHY);
        changes.forEach((change, secrets) -> {
            Learned.Trial earlier = trials.get(change.source());
            if (earlier == null || !earlier.version().equals(change.version())) {
                trials.put(change.source(), new Learned.Trial(change.version(), false));
                notes.put(
                        change.source(),
                        new TrialNote(
                                change.version(),
                                new TrialNote.Taking(now, secrets, definition, reloaded),
                                null,
                                null,
                                null));
            }
        });
        return with(state, trials, notes, state.notes().roll());
    }

    /**
     * Brings each trial up to date with a new look.
     *
     * @param lastClaim the claim as it was before this look
     */
    public static ServiceState reviewed(
            ServiceState state, JudgedService judged, @Nullable Claim lastClaim, EventStamp stamp) {
        Instant now = stamp.now();
        Map<String, TrialNote> notes = notesOf(state, now);
        if (notes.isEmpty()) {
            return state;
        }
        var symptoms = new Symptoms(state, judged);
        Notes.Roll roll = symptoms.roll(notes.values(), lastClaim, now);
        Instant lastTaken =
                notes.values().stream().map(note -> note.taking().at()).reduce(Instant.MIN, Times::max);
        Map<String, Learned.Trial> trials = new TreeMap<>(state.learned().trials());
        List<Change> failed = new ArrayList<>();
        List<String> secrets = new ArrayList<>();
        String symptom = null;
        for (String source : state.learned().trials().keySet()) {
            TrialNote note = Objects.requireNonNull(notes.get(source));
            boolean suspect = note.failure() == null
                    && (closelyWatched(note, now) || note.taking().at().equals(lastTaken));
            String found =
                    suspect ? symptoms.failure(note, roll, lastClaim, now).orElse(null) : null;
            if (found != null) {
                note = note.failed(new TrialNote.Failure(now, found));
                failed.add(new Change(source, note.version()));
                secrets.addAll(note.taking().secrets());
                symptom = found;
            } else if (note.failure() == null && note.provenAt() == null) {
                note = soaked(source, note, state, judged, missesATask(state, judged), now);
            }
            notes.put(source, note);
            trials.put(source, new Learned.Trial(note.version(), note.provenAt() != null && note.failure() == null));
        }
        notes.entrySet().removeIf(note -> over(note.getKey(), note.getValue(), state, judged, now));
        ServiceState next = with(state, trials, notes, roll);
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
    public static ServiceState abandoned(ServiceState state, Instant now) {
        Map<String, Learned.Trial> trials = new TreeMap<>(state.learned().trials());
        trials.values().removeIf(trial -> !trial.proven());
        Map<String, TrialNote> notes = notesOf(state, now);
        notes.entrySet().removeIf(note -> note.getValue().failure() == null && !trials.containsKey(note.getKey()));
        return with(state, trials, notes, null);
    }

    /** What outlasts a service. Deleting one that a change has broken does not make the change safe. */
    public static Notes failuresOf(ServiceState state, Instant now) {
        Map<String, TrialNote> failed = new TreeMap<>(state.notes().trials());
        failed.values().removeIf(note -> note.failure() == null || expired(note, now));
        return Notes.NONE.withTrials(failed, null);
    }

    /** When the first of the service's soaks ends. */
    public static @Nullable Instant soakEnd(ServiceState state, JudgedService judged) {
        Instant since = Times.earliest(state.notes().trials().values(), TrialNote::soakingSince);
        return since == null ? null : since.plus(soak(judged));
    }

    /** Whether this look saw the whole service, and nothing that casts doubt on a change that it has proven. */
    public static boolean looksWell(ServiceState state, JudgedService judged, Instant now) {
        Map<String, TrialNote> notes = state.notes().trials();
        if (notes.isEmpty() || judged.observed().gone()) {
            return true;
        }
        var symptoms = new Symptoms(state, judged);
        return judged.observed().complete()
                && notes.values().stream()
                        .allMatch(note -> symptoms.unhealthy(note, now).count() * 10 < Math.max(1, judged.desired()))
                && !lostATaskAfter(state, judged.steady() ? now.minus(soak(judged)) : Instant.MIN);
    }

    /** Says how a change harmed this service soon after it was taken, until the service has recovered or is reset. */
    public static Optional<String> harm(ServiceState state, JudgedService judged) {
        Service service = judged.service();
        Notes.Roll roll = state.notes().roll();
        boolean recovered = judged.steady()
                && (service == null || !service.halted())
                && (roll == null || roll.losses().isEmpty());
        List<Change> changes = new ArrayList<>();
        String symptom = null;
        for (var entry : new TreeMap<>(state.notes().trials()).entrySet()) {
            TrialNote note = entry.getValue();
            TrialNote.Failure failure = note.failure();
            if (!recovered
                    && state.learned().trials().containsKey(entry.getKey())
                    && failure != null
                    && closelyWatched(note, failure.at())) {
                changes.add(new Change(entry.getKey(), note.version()));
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

    /** A note for each trial, and those of failed ones. A trial that the first release began has none, and gets one here. */
    static Map<String, TrialNote> notesOf(ServiceState state, Instant now) {
        Map<String, TrialNote> notes = new TreeMap<>(state.notes().trials());
        notes.entrySet()
                .removeIf(note -> note.getValue().failure() == null
                        && !state.learned().trials().containsKey(note.getKey()));
        state.learned().trials().forEach((source, trial) -> {
            TrialNote note = notes.get(source);
            if (note == null || !note.version().equals(trial.version())) {
                Claim claim = state.claim();
                var taking = new TrialNote.Taking(claim == null ? now : claim.at(), Set.of(), null, false);
                notes.put(
                        source,
                        new TrialNote(
                                trial.version(), taking, null, trial.proven() ? now.minus(CLOSE_WATCH) : null, null));
            }
        });
        return notes;
    }

    /** Whether the service is trying a change, or proved one within the last hour. */
    public static boolean closelyWatched(ServiceState state, Instant now) {
        return state.notes().trials().values().stream()
                .anyMatch(note -> note.failure() == null && closelyWatched(note, now));
    }

    /** Whether a task that held a change at the last look has gone since. */
    public static boolean missesATask(ServiceState state, JudgedService judged) {
        Notes.Roll roll = state.notes().roll();
        return roll != null
                && !judged.observed().tasks().stream()
                        .map(task -> task.task().id())
                        .collect(Collectors.toSet())
                        .containsAll(roll.taskIds());
    }

    static boolean closelyWatched(TrialNote note, Instant now) {
        return note.provenAt() == null || now.isBefore(note.provenAt().plus(CLOSE_WATCH));
    }

    private static TrialNote soaked(
            String source, TrialNote note, ServiceState state, JudgedService judged, boolean lostATask, Instant now) {
        if (lostATask || state.claim() != null || !judged.steady() || !freshWith(source, note, judged)) {
            return note.soaking(null);
        }
        Instant since = Objects.requireNonNullElse(note.soakingSince(), now);
        return Times.reached(since.plus(soak(judged)), now) ? note.proven(now) : note.soaking(since);
    }

    private static boolean freshWith(String source, TrialNote note, JudgedService judged) {
        boolean behind = judged.findings()
                .anyMatch(finding -> finding.sourceUnavailable()
                        || (finding.change() != null
                                && finding.change().source().equals(source)));
        return !behind
                && !judged.tasks().isEmpty()
                && carriers(note, judged)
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

    private static Stream<JudgedSecret> carriers(TrialNote note, JudgedService judged) {
        return judged.tasks().stream()
                .flatMap(task -> task.secrets().stream())
                .filter(secret ->
                        note.taking().secrets().contains(secret.policy().name()));
    }

    /** Whether the trial can be forgotten: it ended long ago, or this service can no longer prove it. */
    private static boolean over(String source, TrialNote note, ServiceState state, JudgedService judged, Instant now) {
        if (note.failure() != null || note.provenAt() != null) {
            return expired(note, now);
        }
        if (!judged.observed().complete()
                || (judged.service() == null && !judged.id().standalone())) {
            return false;
        }
        List<ObservedTask> tasks = judged.observed().tasks();
        boolean unwatched = !tasks.isEmpty() && tasks.stream().noneMatch(task -> watches(task, note));
        boolean driftedAgain =
                source.equals(Changes.UNKNOWN_SOURCE) && state.claim() == null && driftedAgain(note, judged);
        return judged.desired() == 0 || unwatched || driftedAgain;
    }

    /** Whether a task that took the files, by starting or by reloading, has had them change once more. */
    private static boolean driftedAgain(TrialNote note, JudgedService judged) {
        Instant earliest = Instant.parse(note.version()).minus(Waves.TOGETHER);
        return judged.tasks().stream()
                .anyMatch(task -> task.secrets().stream()
                        .filter(secret -> Changes.unexplainedDrift(secret).isPresent())
                        .map(JudgedSecret::holding)
                        .map(holding -> Optional.ofNullable(holding.rewrittenAt(holding.loaded())))
                        .anyMatch(
                                reloaded -> reloaded.filter(earliest::isBefore).isPresent()
                                        || Symptoms.startedAfter(
                                                task.observed(), note.taking().at())));
    }

    private static boolean watches(ObservedTask task, TrialNote note) {
        Set<String> names = note.taking().secrets();
        return task.policy().optedIn()
                && (names.isEmpty()
                        || !task.policy().everyFile().isEmpty()
                        || task.secrets().stream().anyMatch(secret -> names.contains(secret.name())));
    }

    private static boolean expired(TrialNote note, Instant now) {
        return note.failure() != null
                ? Times.reached(note.failure().at().plus(FAILED_KEPT), now)
                : Times.reached(note.provenAt(), now.minus(PROVEN_KEPT));
    }

    private static boolean lostATaskAfter(ServiceState state, Instant time) {
        Notes.Roll roll = state.notes().roll();
        return roll != null && roll.losses().stream().anyMatch(time::isBefore);
    }

    private static Duration soak(JudgedService judged) {
        return judged.options().map(options -> options.timing().soak()).reduce(Duration.ZERO, Times::max);
    }

    /** Keeps the newest trials, and a trial only with its note. */
    private static ServiceState with(
            ServiceState state,
            Map<String, Learned.Trial> trials,
            Map<String, TrialNote> notes,
            Notes.@Nullable Roll roll) {
        Map<String, TrialNote> kept = new TreeMap<>();
        notes.entrySet().stream()
                .sorted(Comparator.comparing((Map.Entry<String, TrialNote> note) ->
                                note.getValue().taking().at())
                        .reversed())
                .limit(Changes.MOST_TRACKED)
                .forEach(note -> kept.put(note.getKey(), note.getValue()));
        trials.keySet().retainAll(kept.keySet());
        return state.withLearned(state.learned().withTrials(trials))
                .withNotes(state.notes().withTrials(kept, kept.isEmpty() ? null : roll));
    }
}
