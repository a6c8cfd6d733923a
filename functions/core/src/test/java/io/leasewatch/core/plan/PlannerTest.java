package io.leasewatch.core.plan;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aFile;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.plan.Plans.SETTINGS;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.act.Claims;
import io.leasewatch.core.fixture.SecretFixture;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.holding.Holding;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The planner as a library, with no sweep. */
class PlannerTest {
    private static final RuleInput.Orders ORDERS = new RuleInput.Orders(SETTINGS, List.of(), NOW);

    /** Holds the remedies that take this action. */
    private record Holding(Action action, SafetyRule.Kind kind) implements SafetyRule {
        @Override
        public String name() {
            return "holds-" + Words.of(action);
        }

        @Override
        public Optional<Hold> check(Remedy remedy, RuleInput input) {
            return remedy.action() == action ? hold(null, "a reason", "some advice") : Optional.empty();
        }
    }

    private static ReviewedService reviewed(ServiceFixture service) {
        JudgedService judged = service.judged();
        return new ReviewedService(
                judged, ServiceState.empty(judged.id()), Facts.NONE.with(Fact.Protection.of(judged), Set.of()));
    }

    private static SecretFixture<?> aChangeToSignal() {
        return aKvSecret().written(minutes(2)).renderedAgain(minutes(1)).option("change-mode", "signal");
    }

    private static ServicePlan planFor(ServiceFixture service, SafetyRule... rules) {
        return new Planner(List.of(rules))
                .plan(List.of(reviewed(service)), List.of(), ORDERS, (id, error) -> {
                    throw error;
                })
                .get(0);
    }

    private static Claim claimFor(ServiceFixture service) {
        ServicePlan plan = planFor(service);
        return Claims.claim(plan, plan.reviewed().state(), SETTINGS, NOW, NOW).claim();
    }

    @Test
    void aRestartOfOneTaskGoesBeforeAReloadOfAMoreUrgentOne() {
        var service = aService()
                .of(
                        aTask().created(hours(2)).holding(aChangeToSignal()),
                        aTask().holding(aKvSecret().written(minutes(2))));

        assertThat(planFor(service).approved()).extracting(Remedy::action).containsExactly(Action.REDEPLOY);
    }

    @ParameterizedTest
    @CsvSource({
        "DEFERRED, PLANNED, holds-signal",
        "PLANNED, BLOCKED, holds-signal",
        "PLANNED, PLANNED, holds-redeploy",
        "BLOCKED, BLOCKED, holds-redeploy"
    })
    void ofTwoHoldsOnOneTaskItReportsTheOneThatMattersMore(
            SafetyRule.Kind ofRestart, SafetyRule.Kind ofReload, String reported) {
        var service = aService().holding(aChangeToSignal(), aLease().revoked());
        ServicePlan plan =
                planFor(service, new Holding(Action.REDEPLOY, ofRestart), new Holding(Action.SIGNAL, ofReload));

        assertThat(plan.decisions().values())
                .extracting(decision -> decision.hold().by())
                .containsExactly(reported);
    }

    @Test
    void aRedeploysClaimNamesTheChangesThatAnyOfItsTasksLacks() {
        var other = aKvSecret().named("other").from("secret/data/other").written(minutes(2));
        var service = aService().of(aTask().holding(aKvSecret().written(minutes(2))), aTask().holding(other));

        assertThat(claimFor(service).goal().changes())
                .extracting(Change::source)
                .containsExactlyInAnyOrder("secret/app", "secret/other");
    }

    @ParameterizedTest
    @CsvSource({"200, 200", "201, 0"})
    void aReloadsClaimKeepsTheFileAndLeavesOutItsSourcesWhenTheyWouldNotFit(int sources, int kept) {
        SecretFixture<?>[] parts = IntStream.range(0, sources)
                .mapToObj(i -> aKvSecret().from("secret/data/" + i))
                .toArray(SecretFixture<?>[]::new);
        var service = aService().holding(aFile(parts).renderedAgain(minutes(1)).option("change-mode", "signal"));

        Render sent =
                claimFor(service).calls().get(0).reload().deliveries().get(0).render();

        assertThat(sent.at()).isEqualTo(ago(minutes(1)));
        assertThat(sent.origins()).hasSize(kept);
    }
}
