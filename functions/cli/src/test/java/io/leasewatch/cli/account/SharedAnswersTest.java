package io.leasewatch.cli.account;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SharedAnswersTest {
    private static final Question PATH = new Question.AtPath("secret/app");

    private int version = 1;

    private final class Vault implements Sources.Reader {
        @Override
        public Optional<String> vaultIdentity() {
            return Optional.empty();
        }

        @Override
        public void expect(Collection<Question> questions) {}

        @Override
        public Answer ask(Question question) {
            return new Answer.Kv2("secret/app", version, List.of(), null);
        }

        @Override
        public Optional<Set<LeaseId>> leasesFrom(String path) {
            return Optional.empty();
        }
    }

    @Test
    void placesShareAnAnswerWithinOneLookAndNotWithTheNext() {
        var shared = new SharedAnswers(Vault::new);
        Answer first = shared.open().ask(PATH);
        version++;

        assertThat(shared.open().ask(PATH)).isSameAs(first);
        shared.forget();
        assertThat(((Answer.Kv2) shared.open().ask(PATH)).current()).isEqualTo(2);
    }
}
