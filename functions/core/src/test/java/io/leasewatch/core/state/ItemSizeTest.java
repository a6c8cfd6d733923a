package io.leasewatch.core.state;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.act.Claims;
import io.leasewatch.core.fixture.Fixtures;
import io.leasewatch.core.fixture.SecretFixture;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.plan.Facts;
import io.leasewatch.core.plan.Planner;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A service's state is one DynamoDB item, which may hold 400 KB. */
class ItemSizeTest extends InAWorld {
    private int largest;

    @Test
    void staysWellUnderTheLimitWhileTheEventsOfAHundredSecretsCannotBeStored() {
        List<Secret> secrets = IntStream.range(0, 100)
                .mapToObj(i -> Secret.kv("a-rather-long-name-for-a-secret-of-the-payments-team-" + i))
                .toList();
        var api = start(service("as-long-as-a-real-arn".repeat(6))
                .tasks(20)
                .reads(secrets.toArray(Secret[]::new))
                .with(spec -> {
                    spec.agentDelay = ofHours(1);
                }));
        world.faults = call -> {
            if (call.equals("EventStore.keep")) {
                largest = Math.max(largest, Json.write(state(api)).length());
                return Fault.ERROR;
            }
            return Fault.NONE;
        };

        for (int round = 0; round < 2; round++) {
            secrets.forEach(world.vault::write);
            api.tasks().forEach(EcsTask::restartAgent);
            pass(ofSeconds(11));
            watch(ofMinutes(4));
        }

        assertThat(largest).isBetween(20_000, 300_000);
        assertThat(api.current()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"restart", "signal"})
    void aClaimForAFileOf2500ChangedPathsIsSmall(String mode) {
        SecretFixture<?>[] parts = IntStream.range(0, 2500)
                .mapToObj(i -> Fixtures.aKvSecret()
                        .from("secret/data/payments/customers/" + i)
                        .written(ofMinutes(2))
                        .renderedAgain(ofMinutes(1)))
                .toArray(SecretFixture<?>[]::new);
        JudgedService judged = Fixtures.aService()
                .holding(Fixtures.aFile(parts))
                .label("change-mode", mode)
                .judged();
        var orders = new RuleInput.Orders(world.watchdog.settings, List.of(), Fixtures.NOW);
        var reviewed = new ReviewedService(judged, ServiceState.empty(judged.id()), Facts.NONE);
        ServicePlan plan = new Planner(List.of())
                .plan(List.of(reviewed), List.of(), orders, (id, error) -> {
                    throw error;
                })
                .get(0);

        ServiceState claimed = Claims.claim(plan, reviewed.state(), orders.settings(), Fixtures.NOW, Fixtures.NOW);

        assertThat(Json.write(claimed).length()).isBetween(1_000, 30_000);
    }
}
