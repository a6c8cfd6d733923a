package io.leasewatch.cli.account;

import io.leasewatch.adapters.Lazy;
import io.leasewatch.core.call.Memo;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;

/** Lets several places ask Vault about one path once. A lease is one task's own, so its answer is not kept. */
final class SharedAnswers implements Sources {
    private final Sources vault;
    private volatile Lazy<Sources.Reader> round;

    SharedAnswers(Sources vault) {
        this.vault = vault;
        round = new Lazy<>(() -> new Remembering(vault.open()));
    }

    /** Each look at the fleet must see Vault as it is then. */
    void forget() {
        round = new Lazy<>(() -> new Remembering(vault.open()));
    }

    @Override
    public Sources.Reader open() {
        return round.get();
    }

    private static final class Remembering implements Sources.Reader {
        private final Sources.Reader vault;
        private final Lazy<Optional<String>> identity;
        private final Memo<Question, Answer> paths = new Memo<>();

        Remembering(Sources.Reader vault) {
            this.vault = vault;
            identity = new Lazy<>(vault::vaultIdentity);
        }

        @Override
        public Optional<String> vaultIdentity() {
            return identity.get();
        }

        @Override
        public void expect(Collection<Question> questions) {
            vault.expect(questions);
        }

        @Override
        public Answer ask(Question question) {
            return question instanceof Question.AtPath ? paths.get(question, vault::ask) : vault.ask(question);
        }

        @Override
        public Optional<Set<LeaseId>> leasesFrom(String path) {
            return vault.leasesFrom(path);
        }
    }
}
