package io.leasewatch.core.check;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.ChangeRecord;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Notices that Vault was restored from an older snapshot, in which case a lease that it does not know may still work.
 *
 * <p>A task that holds a later KV version than Vault has is not proof, because it may use another Vault. So full sweeps
 * note the latest KV write that they see, and Vault counts as restored only if it has lost that write too. Both notes
 * are stored as change records, and are read only when a task is ahead of Vault or a lease is unknown to it.
 *
 * @param lastSweep when the last full sweep began
 * @param unsaved is given the notes to store
 */
record RestoredVault(
        Supplier<Map<String, ChangeRecord>> stored,
        @Nullable Instant lastSweep,
        List<ChangeRecord> unsaved,
        Instant now) {
    private static final String LATEST_WRITE = "(latest KV write)";
    private static final String RESTORED = "(Vault restored)";

    /** Returns the answers, marked if Vault has been restored. Without the table, no restore is noticed. */
    Answers check(Answers answers, List<ObservedService> services, boolean full) {
        try {
            return (full ? noticed(answers, services) : remembered(answers))
                    .map(answers::afterRollbackOf)
                    .orElse(answers);
        } catch (Unavailable e) {
            return answers;
        }
    }

    private Optional<String> noticed(Answers answers, List<ObservedService> services) {
        Optional<String> lost = anyTaskAhead(answers, services) ? lostSecret(answers) : Optional.empty();
        if (lost.isPresent()) {
            note(RESTORED, lost.get(), 0, now);
        } else {
            noteLatestWrite(answers);
        }
        return lost;
    }

    /** A wake-up sees only a few services, so it goes by what the last full sweep found. */
    private Optional<String> remembered(Answers answers) {
        boolean leaseUnknown = answers.answers().entrySet().stream()
                .anyMatch(entry ->
                        entry.getKey() instanceof Question.OfLease && entry.getValue() instanceof Answer.Absent);
        return Optional.ofNullable(leaseUnknown ? stored.get().get(RESTORED) : null)
                .filter(note -> lastSweep == null || !note.lookedAt().isBefore(lastSweep))
                .map(note -> note.current().version());
    }

    private boolean anyTaskAhead(Answers answers, List<ObservedService> services) {
        return services.stream()
                .flatMap(service -> service.tasks().stream())
                .flatMap(task -> task.held().stream())
                .flatMap(secret -> secret.holding().origins())
                .anyMatch(origin -> origin instanceof Credential.Kv2 held
                        && answers.at(held.path()) instanceof Answer.Kv2 kv
                        && kv.hasLost(held.version(), held.stamp(), now));
    }

    private Optional<String> lostSecret(Answers answers) {
        return Optional.ofNullable(stored.get().get(LATEST_WRITE))
                .map(ChangeRecord::current)
                .filter(write -> kvSecrets(answers)
                        .anyMatch(kv -> kv.name().equals(write.version())
                                && kv.hasLost(
                                        Integer.parseInt(write.keyId()),
                                        Objects.requireNonNull(write.changedAt()),
                                        now)))
                .map(Answer.Current::version);
    }

    /** Only a write since the last full sweep is noted, so a quiet fleet costs no call. */
    private void noteLatestWrite(Answers answers) {
        record Write(String secret, Answer.Kv2.Version version) {}
        Instant since = Objects.requireNonNullElse(lastSweep, now).minus(Times.SKEW);
        kvSecrets(answers)
                .flatMap(kv -> kv.version(kv.current()).map(version -> new Write(kv.name(), version)).stream())
                .filter(write -> write.version().number() > 1
                        && write.version().createdAt().isAfter(since))
                .max(Comparator.comparing((Write write) -> write.version().stamp())
                        .thenComparing(Write::secret))
                .ifPresent(write -> note(
                        LATEST_WRITE,
                        write.secret(),
                        write.version().number(),
                        write.version().stamp()));
    }

    /** The change record's version holds the secret's name, and its key id the KV version's number. */
    private void note(String name, String secret, int number, Instant stamp) {

        var current = new Answer.Current(name, secret, String.valueOf(number), stamp, null, false, false);
        unsaved.add(new ChangeRecord(current, now, null, null, null));
    }

    private static Stream<Answer.Kv2> kvSecrets(Answers answers) {
        return answers.answers().values().stream()
                .filter(Answer.Kv2.class::isInstance)
                .map(Answer.Kv2.class::cast);
    }
}
