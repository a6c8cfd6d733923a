package io.leasewatch.core.scan;

import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.LeaseLists;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import java.time.Clock;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Spares one look the lookups that could change no verdict. A remembered lease counts only while Vault lists it. A token
 * needs no list, because its leases end with it.
 */
final class TermLookups {
    private final Sources.Reader reader;
    private final TermMemory memory;
    private final Scope scope;
    private final Clock clock;
    private final LeaseLists lists;
    private final Set<Question> recalled = ConcurrentHashMap.newKeySet();
    private final Set<LeaseId> listed = ConcurrentHashMap.newKeySet();
    private volatile boolean recalling;

    TermLookups(Sources.Reader reader, TermMemory memory, Scope scope, Clock clock) {
        this.reader = reader;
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
        if (kept.isPresent() && (!(question instanceof Question.OfLease of) || checkListed(of.lease()))) {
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

    private boolean checkListed(LeaseId lease) {
        boolean found =
                lists.of(lease.path()).filter(all -> all.contains(lease)).isPresent();
        if (found) {
            listed.add(lease);
        }
        return found;
    }
}
