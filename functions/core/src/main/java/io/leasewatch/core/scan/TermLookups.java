package io.leasewatch.core.scan;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Memo;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.LeaseLists;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import io.leasewatch.core.vaultlog.LogActivity;
import io.leasewatch.core.vaultlog.VaultLog;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Spares one look the lookups that could change no verdict. A remembered lease counts only while Vault lists it
 * or, for a shorter time, while its log shows no revocation. A token
 * needs no list, because its leases end with it.
 */
final class TermLookups {
    /** The longest that an entry which the log lost, or a token that ran out unforeseen, can hide a lease's end. */
    private static final Duration LEFT_TO_THE_LOG = Duration.ofMinutes(10);

    /** Vault may log a revocation before it has carried it out. */
    private static final Duration REVOKING = Duration.ofMinutes(1);

    private final Sources.Reader reader;
    private final @Nullable VaultLog log;
    private final Memo<String, Logged> logged = new Memo<>();
    private final TermMemory memory;
    private final Scope scope;
    private final Clock clock;
    private final LeaseLists lists;
    private final Set<Question> recalled = ConcurrentHashMap.newKeySet();
    private final Set<LeaseId> listed = ConcurrentHashMap.newKeySet();
    private volatile boolean recalling;

    private record Logged(LogActivity activity, Instant readAt) {}

    TermLookups(Sources.Reader reader, @Nullable VaultLog log, TermMemory memory, Scope scope, Clock clock) {
        this.reader = reader;
        this.log = log;
        this.memory = memory;
        this.scope = scope;
        this.clock = clock;
        this.lists = new LeaseLists(reader);
        // A wake-up means that something has happened to its services.
        this.recalling = !scope.audit() && scope.only() == null;
    }

    /** @param vault the identity of the Vault that is answering */
    Answer ask(Question question, String vault) {
        Optional<Answer.Term> kept = recalling ? memory.recall(question, vault, clock.instant()) : Optional.empty();
        if (kept.isPresent()
                && (!(question instanceof Question.OfLease of)
                        || checkListed(of.lease())
                        || logVouches(of.lease(), kept.get()))) {
            recalled.add(question);
            return kept.get();
        }
        Answer answer = reader.ask(question);
        // A lease's id comes from a receipt, so its path is listed only once Vault has shown that the lease is real.
        if (question instanceof Question.OfLease of && !scope.audit()) {
            if (!(answer instanceof Answer.Term term && term.alive() && checkListed(of.lease()))) {
                listed.remove(of.lease());
            }
        }
        return answer;
    }

    /** From now on everything is looked up, and these no longer count as answered from memory. */
    void doubt(Collection<Question> questions) {
        recalling = false;
        questions.forEach(recalled::remove);
    }

    /** The questions that were answered from memory. */
    Set<Question> recalled() {
        return recalled;
    }

    /** The live leases that were asked about, and that Vault lists. */
    Set<LeaseId> listed() {
        return listed;
    }

    /** Where there is a list, the list decides. */
    private boolean logVouches(LeaseId lease, Answer.Term kept) {
        if (!(log instanceof VaultLog.Arriving arriving)
                || lists.of(lease.path()).isPresent()) {
            return false;
        }
        Logged seen = logged.get("", unused -> new Logged(activity(arriving), clock.instant()));
        return seen.readAt().isBefore(kept.seenAt().plus(LEFT_TO_THE_LOG))
                && !seen.activity().mayHaveRevoked(kept.seenAt().minus(REVOKING), seen.readAt());
    }

    /** The tasks' own entries report a log that can't be read. */
    private static LogActivity activity(VaultLog.Arriving log) {
        try {
            return log.activity();
        } catch (Unavailable e) {
            return LogActivity.NONE;
        }
    }

    private boolean checkListed(LeaseId lease) {
        boolean found =
                lists.of(lease.path()).filter(all -> all.contains(lease)).isPresent();
        if (found) {
            listed.add(lease);
        }
        return found;
    }
}
