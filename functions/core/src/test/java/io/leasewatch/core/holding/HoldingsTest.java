package io.leasewatch.core.holding;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.days;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.fixture.Fixtures.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.fixture.SecretFixture;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.judge.Judge;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.source.Credential;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class HoldingsTest {
    private static final Credential FETCHED = new Credential.Kv2("secret/data/app", false, 1, ago(days(1)));

    /** A kind of evidence that has no file and no digest. */
    private record Fetches() implements EvidenceSource {
        @Override
        public Strength strength() {
            return Strength.FETCHED;
        }

        @Override
        public Optional<Holding> about(SecretPolicy secret) {
            return Optional.of(Holding.withoutFile(Evidence.INFERRED, ago(minutes(5)), List.of(FETCHED)));
        }
    }

    private static ObservedTask taskHolding(SecretFixture<?> secret) {
        return aService().holding(secret).observed().tasks().get(0);
    }

    private static Holding withFetches(ObservedTask task) {
        List<EvidenceSource> sources = new ArrayList<>(List.of(new Fetches()));
        sources.addAll(Holdings.sources(task.task(), task.definition(), task.receiptStatus(), task.deliveries()));
        return Holdings.decide(task.secrets().get(0), task.task(), sources);
    }

    @Test
    void whatWasFetchedNeverOutranksAReceipt() {
        for (SecretFixture<?> secret :
                List.of(aKvSecret(), aKvSecret().unwrapped(), aKvSecret().signalled(seconds(5)))) {
            ObservedTask task = taskHolding(secret);

            assertThat(withFetches(task)).isEqualTo(Holding.of(task.secrets().get(0), task));
            assertThat(withFetches(task).loaded()).isNotNull();
        }
    }

    @Test
    void evidenceWithNoFileIsLookedUpAndJudged() {
        ServiceFixture service = aService().holding(aKvSecret().withoutTheHook().written(minutes(1)));
        ObservedService observed = service.observed();
        ObservedTask task = observed.tasks().get(0);
        var held = new HeldSecret(task.secrets().get(0), withFetches(task), null);
        var known = new ObservedTask(
                task.task(),
                task.definition(),
                task.policy(),
                task.receiptStatus(),
                List.of(),
                null,
                List.of(held),
                null);

        var judged = Judge.judge(
                new ObservedService(observed.id(), observed.service(), List.of(known), true, ServiceDetails.UNREAD),
                service.answers(),
                Map.of(),
                Duration.ZERO,
                NOW);

        assertThat(held.holding().origins()).containsExactly(FETCHED);
        assertThat(judged.staleTasks().get(0).secrets().get(0).checks())
                .extracting(CredentialCheck::held)
                .containsExactly("version 1");
    }
}
