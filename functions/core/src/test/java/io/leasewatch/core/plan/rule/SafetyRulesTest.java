package io.leasewatch.core.plan.rule;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.anInjectedSecret;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.in;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.fixture.Fixtures.seconds;
import static io.leasewatch.core.plan.rule.Asking.about;
import static io.leasewatch.core.state.Action.REDEPLOY;
import static io.leasewatch.core.state.Action.SIGNAL;
import static io.leasewatch.core.state.Action.STOP;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.AwaitingRender;
import io.leasewatch.core.plan.Fact;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Failures;
import io.leasewatch.core.state.Restarts;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Trial;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each safety rule alone: a remedy that it holds, and the nearest one that it lets through. */
class SafetyRulesTest {
    private static ServiceFixture changed() {
        return aService().holding(aKvSecret().written(minutes(2)).renderedAgain(minutes(1)));
    }

    private static ServiceFixture signalled() {
        return changed().label("change-mode", "signal");
    }

    private static ServiceState restarting(ServiceState state) {
        return state.withFailures(Failures.NONE.withUnsettled(true));
    }

    private static ServiceState inGroup(ServiceState state) {
        return state.withRestarts(Restarts.NONE.withGroups(Set.of("brokers")));
    }

    @Test
    void badConfigHoldsEverythingForAMisspeltLabel() {
        assertThat(about(changed().label("windwo", "x"))
                        .ask(new BadConfig(), REDEPLOY)
                        .orElseThrow()
                        .advice())
                .contains("windwo");
        assertThat(about(changed()).ask(new BadConfig(), REDEPLOY)).isEmpty();
    }

    @Test
    void notDueHoldsARestartButNoSignalForAReissuedLease() {
        var reissued = about(aService().holding(aLease().renderedAgain(minutes(1))));

        assertThat(reissued.ask(new NotDue(), REDEPLOY).orElseThrow().until())
                .isEqualTo(in(hours(23).minusMinutes(15)));
        assertThat(reissued.ask(new NotDue(), SIGNAL)).isEmpty();
        assertThat(about(changed()).ask(new NotDue(), REDEPLOY)).isEmpty();
    }

    @Test
    void awaitingSyncHoldsARestartWhileTheInjectedCopyIsBehindVault() {
        var behind = aService()
                .holding(
                        anInjectedSecret().option("vault", "secret/data/app"),
                        aKvSecret().written(minutes(2)).withoutTheHook().option("change-mode", "noop"));
        var asking = about(behind);
        JudgedTask task = asking.judged().tasks().get(0);

        assertThat(asking.ask(
                        new AwaitingSync(),
                        REDEPLOY,
                        task.secrets().stream()
                                .filter(secret -> secret.policy().valueFrom() != null)
                                .toList()))
                .isPresent();
        assertThat(about(changed()).ask(new AwaitingSync(), REDEPLOY)).isEmpty();
    }

    @Test
    void awaitingRenderHoldsASignalUntilTheFileIsRendered() {
        var behind = about(aService().holding(aKvSecret().written(minutes(2))).label("change-mode", "signal"));

        assertThat(behind.ask(new AwaitingRender(), SIGNAL)).isPresent();
        assertThat(behind.ask(new AwaitingRender(), REDEPLOY)).isEmpty();
        assertThat(about(signalled()).ask(new AwaitingRender(), SIGNAL)).isEmpty();
    }

    @Test
    void pausedHoldsInObserveModeAndUntilAPauseEnds() {
        assertThat(about(changed())
                        .under(new Settings(List.of(), false, 2, Set.of(), List.of(), null))
                        .ask(new Paused(), STOP))
                .isPresent();
        assertThat(about(changed())
                        .ordered(Control.Kind.PAUSE, in(hours(1)))
                        .ask(new Paused(), STOP)
                        .orElseThrow()
                        .until())
                .isEqualTo(in(hours(1)));
        assertThat(about(changed()).ordered(Control.Kind.PAUSE, NOW).ask(new Paused(), STOP))
                .isEmpty();
    }

    @Test
    void unsupportedHoldsARedeployButNoStopUnderCodeDeploy() {
        assertThat(about(changed().underCodeDeploy()).ask(new Unsupported(), REDEPLOY))
                .isPresent();
        assertThat(about(changed().underCodeDeploy()).ask(new Unsupported(), STOP))
                .isEmpty();
        assertThat(about(changed()).ask(new Unsupported(), REDEPLOY)).isEmpty();
    }

    @Test
    void floatingImageHoldsARedeployOfLatestUnlessALabelChoseIt() {
        assertThat(about(changed().withImage("app:latest")).ask(new FloatingImage(), REDEPLOY))
                .isPresent();
        assertThat(about(changed().withImage("app:latest").label("restart", "redeploy"))
                        .ask(new FloatingImage(), REDEPLOY))
                .isEmpty();
    }

    @Test
    void noRouteHoldsASignalForATaskWithoutExec() {
        assertThat(about(signalled().of(aTask().withoutExec()))
                        .ask(new NoRoute(), SIGNAL)
                        .orElseThrow()
                        .why())
                .contains("enableExecuteCommand");
        assertThat(about(signalled()).ask(new NoRoute(), SIGNAL)).isEmpty();
    }

    @Test
    void reloadFailedHoldsASignalThatHarmedASiblingButNoRestart() {
        var harmed = about(signalled()).stored(state -> state.withFailures(Failures.NONE.withHarm("a sibling died")));

        assertThat(harmed.ask(new ReloadFailed(), SIGNAL).orElseThrow().why()).isEqualTo("a sibling died");
        assertThat(harmed.ask(new ReloadFailed(), STOP)).isEmpty();
        assertThat(about(signalled()).ask(new ReloadFailed(), SIGNAL)).isEmpty();
    }

    @Test
    void inProgressHoldsBehindAClaimAFullBatchOrAnUntriedSignal() {
        var goal = new Claim.Goal(List.of(), Map.of(), Set.of(), 1, null, 1, true, null, List.of());
        var claim = new Claim(STOP, ago(minutes(1)), NOW, in(minutes(9)), goal, List.of(), null);

        assertThat(about(changed())
                        .stored(state -> state.withClaim(claim))
                        .ask(new InProgress(), STOP)
                        .orElseThrow()
                        .until())
                .isEqualTo(in(minutes(9)));
        assertThat(about(changed()).afterApproving(19).ask(new InProgress(), STOP))
                .isEmpty();
        assertThat(about(changed()).afterApproving(20).ask(new InProgress(), STOP))
                .isPresent();
        assertThat(about(signalled()).afterApproving(1).ask(new InProgress(), SIGNAL))
                .isPresent();
    }

    @ParameterizedTest
    @CsvSource({"2, false", "3, true"})
    void breakerHoldsAfterThreeAttempts(int attempts, boolean held) {
        var asking = about(aService().holding(aLease().revoked()))
                .stored(state -> state.withFailures(
                        Failures.NONE.withAttempts(Map.of(new FindingKey("db", Reason.LEASE_GONE), attempts))));

        assertThat(asking.ask(new Breaker(), REDEPLOY).isPresent()).isEqualTo(held);
    }

    @Test
    void sourceUnavailableHoldsARestartButNoSignalWhileAnotherSecretIsDeleted() {
        var asking = about(aService()
                .holding(aLease().renderedAgain(minutes(1)), aKvSecret().deleted()));

        assertThat(asking.ask(new SourceUnavailable(), REDEPLOY)).isPresent();
        assertThat(asking.ask(new SourceUnavailable(), SIGNAL)).isEmpty();
        assertThat(about(changed()).ask(new SourceUnavailable(), REDEPLOY)).isEmpty();
    }

    @Test
    void deployingHoldsWhileADeploymentRuns() {
        assertThat(about(changed().deploying()).ask(new Deploying(), STOP)).isPresent();
        assertThat(about(changed()).ask(new Deploying(), STOP)).isEmpty();
    }

    @Test
    void protectedHoldsARestartUntilEcsSaysThatTheTaskIsNotProtected() {
        var asking = about(changed());

        assertThat(asking.needs(new Protected(), STOP)).containsExactly(Fact.Protection.of(asking.judged()));
        assertThat(asking.needs(new Protected(), SIGNAL)).isEmpty();
        assertThat(asking.ask(new Protected(), STOP)).isPresent();
        assertThat(asking.withFacts(Fact.Protection::of, Set.of()).ask(new Protected(), STOP))
                .isEmpty();
    }

    @Test
    void startingHoldsASignalUntilTheHealthCheckHasDecided() {
        assertThat(about(signalled().of(aTask().that(Task.Health.UNKNOWN)))
                        .ask(new Starting(), SIGNAL)
                        .orElseThrow()
                        .lookAgainAfter())
                .isEqualTo(seconds(3));
        assertThat(about(signalled().of(aTask().withoutAHealthCheck())).ask(new Starting(), SIGNAL))
                .isEmpty();
    }

    @Test
    void windowHoldsARestartUntilItOpens() {
        assertThat(about(changed().label("window", "Wed 14:00-15:00"))
                        .ask(new OutsideWindow(), STOP)
                        .orElseThrow()
                        .until())
                .isEqualTo(in(hours(2)));
        assertThat(about(changed().label("window", "Wed 11:00-15:00")).ask(new OutsideWindow(), STOP))
                .isEmpty();
    }

    @Test
    void healthFloorHoldsAStopWhileASiblingIsDownUnlessTheTaskItselfIs() {
        assertThat(about(changed().of(aTask(), aTask().that(Task.Health.UNHEALTHY)))
                        .ask(new HealthFloor(), STOP))
                .isPresent();
        assertThat(about(changed().of(aTask().that(Task.Health.UNHEALTHY), aTask()))
                        .ask(new HealthFloor(), STOP))
                .isEmpty();
        assertThat(about(changed().ofTasks(2)).ask(new HealthFloor(), STOP)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"false, true", "true, false"})
    void canaryHoldsAChangeUntilAnotherServiceHasProvenIt(boolean proven, boolean held) {
        var asking = about(changed());
        Change change =
                asking.judged().tasks().get(0).secrets().get(0).changes().get(0);
        Trial trial = Trial.begun(change.version(), new Trial.Taking(NOW, Set.of(), null, false));
        asking.beside(
                "web",
                state -> state.withTrials(
                        Map.of(change.source(), proven ? trial.proven(ago(minutes(61))) : trial), null));

        assertThat(asking.ask(new Canary(), REDEPLOY).isPresent()).isEqualTo(held);
    }

    @Test
    void groupHoldsARestartWhileAPeerIsDown() {
        var asking = about(changed().label("group", "brokers"))
                .stored(SafetyRulesTest::inGroup)
                .beside("web", SafetyRulesTest::restarting);
        assertThat(asking.ask(new Group(), STOP)).isEmpty();

        asking.beside("peer", state -> inGroup(restarting(state)));
        assertThat(asking.ask(new Group(), STOP).orElseThrow().why()).contains("prod/peer");
    }

    @Test
    void budgetHoldsARestartWhileEverySlotIsTakenUnlessItIsExpedited() {
        var asking = about(changed()).beside("a", SafetyRulesTest::restarting);
        assertThat(asking.ask(new Budget(), STOP)).isEmpty();
        assertThat(asking.beside("b", SafetyRulesTest::restarting).ask(new Budget(), STOP))
                .isPresent();
        assertThat(asking.ordered(Control.Kind.EXPEDITE, in(hours(1))).ask(new Budget(), STOP))
                .isEmpty();
    }

    @Test
    void settlingHoldsAChangeThatIsSecondsOld() {
        assertThat(about(aService().holding(aKvSecret().written(seconds(4))))
                        .ask(new Settling(), STOP)
                        .orElseThrow()
                        .until())
                .isEqualTo(in(seconds(6)));
        assertThat(about(changed()).ask(new Settling(), STOP)).isEmpty();
    }
}
