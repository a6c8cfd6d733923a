package io.leasewatch.core.sweep;

import static io.leasewatch.core.state.Control.Kind.PAUSE;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.plan.rule.SafetyRules;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.Failures;
import io.leasewatch.core.state.Restarts;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No alarm clears because a sweep could not look, and nothing that fails does so in silence. */
class AlarmsTest extends InAWorld {
    private EcsService pausedWithDeadLeases() {
        var api = start(service("api").reads(DB));
        world.order(PAUSE, api, ofHours(2));
        api.tasks().forEach(EcsTask::revoke);
        watch(ofMinutes(1));
        assertThat(metric("AtRiskTasks")).isEqualTo(2);
        assertThat(metric("Faults")).isZero();
        return api;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Fleet.taskPage",
                "Fleet.tasks",
                "Fleet.definition",
                "Fleet.roleId",
                "Receipts.receiptStatuses",
                "Reader.ask",
                "Reader.vaultIdentity"
            })
    void whatWasAtRiskStaysSoWhileThisCallFails(String call) {
        var api = pausedWithDeadLeases();

        fail(call, Fault.ERROR);
        watch(ofMinutes(3));
        assertThat(metric("AtRiskTasks")).isEqualTo(2);
        assertThat(metric("Faults")).isPositive();

        mend();
        api.deploy();
        watch(ofMinutes(2));
        assertThat(metric("AtRiskTasks")).isZero();
        assertThat(metric("Faults")).isZero();
    }

    @Test
    void aTaskThatWasKnownToBeHeldComesToBeAtRiskWhileNobodyCanSeeIt() {
        var api = start(service("api").reads(CONFIG));
        world.order(PAUSE, api, ofHours(2));
        write(CONFIG);
        sweep();
        fail("Fleet.taskPage", Fault.ERROR);

        watch(ofMinutes(59));
        assertThat(metric("AtRiskTasks")).isZero();
        watch(ofMinutes(3));

        assertThat(metric("AtRiskTasks")).isEqualTo(2);
    }

    @Test
    void aSweepThatReadNoTaskDoesNotCount() {
        start(service("api").reads(DB));
        sweep();
        assertThat(metric("Sweeps")).isOne();

        fail("Fleet.taskPage", Fault.ERROR);
        sweep();

        assertThat(metric("Sweeps")).isZero();
    }

    @Test
    void theRiskEndsWithItsService() {
        pausedWithDeadLeases().delete();

        watch(ofMinutes(3));

        assertThat(metric("AtRiskTasks")).isZero();
        assertThat(world.table.states).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"Restarter.redeploy, THROTTLED", "Restarter.redeploy, ERROR", "Store.save, ERROR"})
    void aDueRemedyThatDoesNotGoOutIsAtRisk(String call, Fault fault) {
        var api = start(service("api").reads(DB));
        api.task(0).revoke();
        fail(call, fault);

        for (int minute = 0; minute < 2; minute++) {
            watch(ofMinutes(1));
            assertThat(Metrics.of(world.watchdog.last))
                    .containsEntry("AtRiskTasks", 1L)
                    .doesNotContainKey("Actions");
            assertThat(Metrics.faults(world.watchdog.last))
                    .singleElement()
                    .asString()
                    .startsWith("prod/api: ");
        }

        mend();
        sweep();
        assertThat(Metrics.of(world.watchdog.last))
                .containsEntry("AtRiskTasks", 0L)
                .containsEntry("Actions", 1L);
    }

    @Test
    void aDueRemedyIsAtRiskForAsLongAsNobodyKnowsWhetherItWentOut() {
        var api = start(service("api").tasks(1).reads(DB));
        world.time.pass(ofMinutes(10));
        api.task(0).restartAgent();
        world.order(
                PAUSE,
                api,
                Duration.between(now(), api.task(0).files.get(0).loaded.end(now()))
                        .minusMinutes(10));
        fail("Restarter.redeploy", Fault.LOST_REQUEST);
        while (state(api).claim() == null) {
            watch(ofMinutes(1));
        }

        watch(ofMinutes(1));

        assertThat(heldBy(api)).isEqualTo("in-progress");
        assertThat(metric("AtRiskTasks")).isOne();
    }

    @Test
    void anAuditShowsTheRiskOfARemedyThatDidNotGoOutLastTime() {
        var api = start(service("api").reads(DB));
        api.task(0).revoke();
        fail("Restarter.redeploy", Fault.THROTTLED);

        watch(ofMinutes(2));

        assertThat(atRisk(api)).isTrue();
    }

    @Test
    void aDistantDeadlineDoesNotHideAnotherFindingThatHasWaitedAnHour() {
        var api = start(service("api").tasks(1).reads(TLS, CONFIG));
        world.order(PAUSE, api, ofHours(2));
        api.task(0).restartAgent();
        write(CONFIG);

        watch(ofMinutes(60));
        assertThat(atRisk(api)).isFalse();
        sweep();

        assertThat(atRisk(api)).isTrue();
    }

    @Test
    void aStandingGapInOneTasksSetUpIsNoFaultAndMasksNone() {
        start(service("api").reads(CONFIG, DB));
        world.vault.delete(CONFIG);
        sweep();
        assertThat(Metrics.of(world.watchdog.last))
                .containsEntry("Unknowns", 2L)
                .containsEntry("Faults", 0L);

        world.vault.seal();
        sweep();

        assertThat(Metrics.faults(world.watchdog.last)).containsExactly("a source could not be read: Vault is sealed");
    }

    @Test
    void eventsThatWereNotDeliveredAreAFaultUntilTheyAre() {
        start(service("api").reads(DB)).task(0).revoke();
        fail("EventPublisher.publish", Fault.ERROR);

        watch(ofMinutes(5));
        assertThat(Metrics.faults(world.watchdog.last))
                .singleElement()
                .asString()
                .contains("EventBridge did not take 4 of the events");

        mend();
        sweep();
        assertThat(metric("Faults")).isZero();
    }

    @Test
    void aWakeUpRaisesTheAlarmButNeverClearsIt() {
        var web = start(service("web").reads(DB));
        assertThat(Metrics.of(wake(web))).isEmpty();

        pausedWithDeadLeases();

        assertThat(Metrics.of(wake(web))).isEqualTo(Map.of("AtRiskTasks", 2L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"needs", "check", "stored state"})
    void anUnexpectedExceptionInOneServiceIsItsFaultAlone(String where) {
        var api = start(service("api").reads(DB));
        var web = start(service("web").reads(DB));
        world.watchdog.rules = Stream.concat(SafetyRules.inOrder().stream(), Stream.of(new SafetyRule() {
                    @Override
                    public String name() {
                        return "broken";
                    }

                    @Override
                    public Optional<Hold> check(Remedy remedy, RuleInput input) {
                        // Facts are gathered before the neighbours are known.
                        boolean planning =
                                input.otherServices().peerDown("g", input.id()).isPresent();
                        if (input.id().equals(api.spec.id) && where.equals(planning ? "check" : "needs")) {
                            throw new IllegalStateException("hunter2");
                        }
                        return Optional.empty();
                    }
                }))
                .toList();
        remember(ServiceState.empty(new ServiceId("unwatched", "peer"))
                .withRestarts(Restarts.NONE.withGroups(Set.of("g"))));
        if (where.equals("stored state")) {
            remember(ServiceState.empty(api.spec.id).withFailures(new Failures(null, false, Map.of(), null)));
        }
        api.task(0).revoke();
        web.task(0).revoke();

        sweep();

        assertThat(acts()).containsExactly("REDEPLOY web");
        assertThat(Metrics.faults(world.watchdog.last))
                .singleElement()
                .asString()
                .startsWith("prod: api: an unexpected ")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nobodyIsPagedForADeadLeaseThatARestartReplacesWithinMinutes(boolean surge) {
        var api = start(service("api").reads(DB).with(spec -> {
            spec.codeDeploy = surge;
            spec.boot = ofMinutes(2);
        }));
        api.tasks().forEach(EcsTask::revoke);

        watch(ofMinutes(10));

        assertThat(api.current()).isTrue();
        assertThat(world.watchdog.published).noneMatch(event -> event.type() == Event.Type.AT_RISK);
    }

    @Test
    void aDeadLeaseIsAtRiskOnceItsRestartHasHadFiveMinutes() {
        var api = start(service("api").reads(DB));
        api.ignoresRestarts = true;
        api.tasks().forEach(EcsTask::revoke);
        watch(ofMinutes(2));
        assertThat(metric("AtRiskTasks")).isZero();
        fail("Fleet.taskPage", Fault.ERROR);

        watch(ofMinutes(5));

        assertThat(metric("AtRiskTasks")).isEqualTo(2);
    }

    @Test
    void aDeadLeaseThatWaitsBehindTheRestartOfASiblingIsAtRiskAtOnce() {
        var api = start(service("api").reads(DB).with(spec -> {
            spec.boot = ofMinutes(2);
            spec.codeDeploy = true;
            spec.maximumPercent = 150;
        }));
        api.tasks().forEach(EcsTask::revoke);

        watch(ofMinutes(2));

        assertThat(metric("AtRiskTasks")).isOne();
    }

    @Test
    void aDeadLeaseInATaskThatTheRestartItselfStartedIsAtRiskAtOnce() {
        var api = start(service("api").tasks(1).reads(DB).with(spec -> spec.boot = ofMinutes(4)));
        api.task(0).revoke();
        watch(ofMinutes(1));

        api.tasks().get(api.tasks().size() - 1).revoke();
        sweep();

        assertThat(metric("AtRiskTasks")).isOne();
    }
}
