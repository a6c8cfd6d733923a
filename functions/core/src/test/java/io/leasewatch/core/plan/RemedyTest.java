package io.leasewatch.core.plan;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fixture.SecretFixture;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.rollout.Waves;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.Restarts;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Trial;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a remedy brings into a task, besides the secret that it is for. */
class RemedyTest {
    private static final Duration THEN = minutes(3);

    private final JudgedService service = aService()
            .holding(
                    changed("due"),
                    changed("beside"),
                    changed("behind"),
                    changed("restarted").option("change-mode", "restart"),
                    aKvSecret().named("same").option("change-mode", "signal"))
            .of(aTask().withSidecar(
                            "proxy",
                            Map.of(
                                    "leasewatch.secret.proxy.file",
                                    "/secrets/beside",
                                    "leasewatch.change-mode",
                                    "signal"),
                            Map.of())
                    .reporting(file -> new Receipt.File(file.path(), file.rendered(), file.first(), List.of())))
            .judged();
    private final JudgedTask task = service.tasks().get(0);

    private static SecretFixture<?> changed(String name) {
        return aKvSecret()
                .named(name)
                .from("secret/data/" + name)
                .written(THEN)
                .renderedAgain(THEN)
                .option("change-mode", "signal");
    }

    private JudgedSecret secret(String name) {
        return task.secrets().stream()
                .filter(each -> each.policy().name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private Remedy remedy(Action action) {
        return new Remedy(task, action, List.of(secret("due")), List.of(secret("behind")));
    }

    @Test
    void aReloadLoadsEveryChangedFileThatItsContainerCanReload() {
        assertThat(remedy(Action.SIGNAL).loads())
                .extracting(each -> each.policy().name())
                .containsExactlyInAnyOrder("due", "beside");
    }

    @Test
    void aRestartLoadsEverything() {
        assertThat(remedy(Action.REDEPLOY).loads()).hasSize(6);
    }

    private Optional<Waves.Halt> halt(Action action, String halted) {
        Change change = secret(halted).changes().get(0);
        Trial trial = Trial.begun(
                        change.version(), new Trial.Taking(ago(minutes(2)), Set.of(halted), "canary:1", false))
                .failed(ago(minutes(1)), "it died");
        ServiceState canary =
                ServiceState.empty(new ServiceId("prod", "canary")).withTrials(Map.of(change.source(), trial), null);
        var orders = new RuleInput.Orders(Plans.SETTINGS, List.of(), NOW);
        var reviewed = new ReviewedService(service, Plans.NOTHING, Facts.NONE);
        return RuleInput.of(reviewed, List.of(), OtherServices.of(List.of(reviewed), List.of(canary), orders), orders)
                .haltOf(remedy(action));
    }

    @Test
    void aReloadIsHeldByTheHaltOfAnyFileThatItCouldLoad() {
        assertThat(halt(Action.SIGNAL, "due")).isPresent();
        assertThat(halt(Action.SIGNAL, "behind"))
                .as("it may be rendered by the time of the signal")
                .isPresent();
        assertThat(halt(Action.SIGNAL, "restarted")).isEmpty();
        assertThat(halt(Action.REDEPLOY, "restarted")).isPresent();
    }

    @ParameterizedTest
    @CsvSource({"IN_LINE, true", "FOR_A_SLOT, true", "BLOCKED, false"})
    void onlyAWaitForOtherServicesKeepsAPlaceInLine(SafetyRule.Kind kind, boolean inLine) {
        ServicePlan plan = Plans.plan(aService().holding(aLease().revoked()), Plans.NOTHING, Plans.held(kind, null));

        ServiceState state = plan.withHold(new EventStamp(NOW, "a test"));

        assertThat(state.held().place() != null).isEqualTo(inLine);
        assertThat(state.unsent())
                .singleElement()
                .matches(held -> !held.subject().observeMode());
        assertThat(plan.makesCalls()).isFalse();
    }

    @Test
    void aMeasuredRolloutThatIsAsLongAsTheOverlapIsTrusted() {
        assertThat(LeadTimes.rollout(Restarts.NONE.withRollout(minutes(10)), minutes(5), minutes(10)))
                .isEqualTo(minutes(10));
    }
}
