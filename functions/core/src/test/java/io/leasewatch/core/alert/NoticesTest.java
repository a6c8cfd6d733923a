package io.leasewatch.core.alert;

import static io.leasewatch.core.state.Control.Kind.PAUSE;
import static io.leasewatch.core.state.Event.Type.AT_RISK;
import static io.leasewatch.core.state.Event.Type.NOTICE;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.time.temporal.ChronoUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.Registry;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An owner hears once, and days ahead, of a failure that leasewatch won't prevent. */
class NoticesTest extends WithAShortLease {

    private void sweepHourly(int hours) {
        for (int hour = 0; hour < hours; hour++) {
            sweep();
            pass(ofHours(1));
        }
    }

    private void underCodeDeployWithAMovedTag() {
        world.vault.maxTtl = ofDays(3);
        var api = start(service("api").reads(DB).with(spec -> {
            spec.codeDeploy = true;
            spec.image = Registry.ECR + "api:main";
        }));
        world.ecs.registry.push(api.spec.image);
    }

    @ParameterizedTest
    @CsvSource({
        "noop, noop, aws ecs update-service --cluster=prod --service=api --force-new-deployment",
        "observe, observe-mode, aws ecs update-service --cluster=prod --service=api --force-new-deployment",
        "long pause, paused, leasewatch resume prod/api --reason WHY",
        "no route, no-route, aws ecs update-service --cluster=prod --service=api --force-new-deployment",
        "bad label, bad-config,"
    })
    void oneNoticeComesAtOnceWithTheTimeAndTheFix(String why, String runbook, String fix) {
        var api = switch (why) {
            case "noop" -> withALease("change-mode=noop");
            case "no route" -> withALease("change-mode=signal", "on-failure=alert");
            case "bad label" -> withALease("windwo=x");
            default -> withALease();
        };
        api.spec.exec = false;
        switch (why) {
            case "observe" -> observeOnly();
            case "long pause" -> world.order(PAUSE, api, ofDays(9));
            default -> {}
        }
        Instant end = api.task(0).files.get(0).loaded.ceiling;

        watch(ofMinutes(2));
        int saves = world.table.saves;
        sweepHourly(20);

        assertThat(world.table.saves).isEqualTo(saves);
        assertThat(events(AT_RISK)).isEmpty();
        assertThat(metric("AtRiskTasks")).isZero();
        assertThat(events(NOTICE)).singleElement().satisfies(notice -> {
            assertThat(notice.detail()).isEqualTo("the lease from database/creds/app will end");
            assertThat(notice.subject().owner()).isEqualTo("payments");
            assertThat(notice.subject().deadline()).isBetween(end.minusSeconds(2), end.plusSeconds(2));
            assertThat(notice.subject().escalation().runbook()).isEqualTo(runbook);
            assertThat(notice.subject().escalation().fix()).isEqualTo(fix);
            assertThat(world.table.history).contains(notice);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"change-mode=restart", "change-mode=signal", "restart=stop"})
    void aServiceThatWillBeFixedGetsNoneThoughItIsPausedOrShortOfATaskToday(String label) {
        var api = withALease(label);
        api.task(0).sicken();
        world.order(PAUSE, api, ofHours(2));

        sweepHourly(3);

        assertThat(events(NOTICE)).isEmpty();
    }

    @Test
    void itWaitsUntilTheFailureIsFourteenDaysAway() {
        world.vault.maxTtl = ofDays(14).plusHours(3);
        start(service("api").reads(DB).labelled("change-mode=noop"));

        sweepHourly(3);
        assertThat(events(NOTICE)).isEmpty();

        sweepHourly(2);
        assertThat(events(NOTICE)).hasSize(1);
    }

    @Test
    void itIsNotRepeatedByDeploymentsAndComesAgainOnlyAfterItsCauseWasGoneForDays() {
        var api = withALease();
        observeOnly();
        for (int day = 0; day < 5; day++) {
            sweepHourly(24);
            api.deploy();
        }
        assertThat(events(NOTICE)).hasSize(1);

        budget(5);
        sweepHourly(4 * 24);
        api.deploy();
        pass(ofMinutes(5));
        observeOnly();
        sweepHourly(2);

        assertThat(events(NOTICE)).hasSize(2);
    }

    @Test
    void aServiceThatHasReloadedByItselfGetsNoneEvenAfterItsNextDeployment() {
        var api = withALease("change-mode=noop");
        api.spec.confirms = true;
        for (EcsTask task : api.tasks()) {
            task.restartAgent();
            task.reload();
        }
        pass(ofSeconds(5));

        sweepHourly(1);
        api.deploy();
        sweepHourly(3);

        assertThat(events(NOTICE)).isEmpty();
    }

    @Test
    void noticesThatAWakeUpFindsWaitToBePublishedWithTheNextFullSweeps() {
        var api = withALease("change-mode=noop");
        withAnother();

        wake(api);
        assertThat(events(NOTICE)).isEmpty();

        int[] calls = {0};
        world.faults = call -> {
            calls[0] += call.equals("EventPublisher.publish") ? 1 : 0;
            return Fault.NONE;
        };
        sweep();
        assertThat(events(NOTICE)).hasSize(2);
        assertThat(calls[0]).isEqualTo(1);
    }

    private void withAnother() {
        start(service("web").reads(DB).labelled("change-mode=noop"));
    }

    @Test
    void aServiceThatKeepsBeingRestartedIsToldOnceOfTheLabelsThatWouldSettleIt() {
        world.vault.maxTtl = ofMinutes(100);
        start(service("api").reads(DB));

        watch(ofHours(4));
        assertThat(events(NOTICE)).isEmpty();
        watch(ofHours(6));

        assertThat(events(AT_RISK)).isEmpty();
        assertThat(events(NOTICE)).singleElement().satisfies(notice -> {
            assertThat(notice.detail()).isEqualTo("it has been restarted 3 times within a day for db");
            assertThat(notice.subject().escalation().advice())
                    .contains(
                            "token_ttl",
                            "leasewatch onboard --label change-mode=signal",
                            "leasewatch.secret.db.ignore=true");
        });
    }

    @Test
    void restartsForNewVersionsAreNoCauseForANotice() {
        start(service("api").reads(CONFIG));
        for (int i = 0; i < 4; i++) {
            write(CONFIG);
            watch(ofMinutes(20));
        }

        assertThat(acts()).hasSize(4);
        assertThat(events(NOTICE)).isEmpty();
    }

    @Test
    void aMovedTagThatWillHoldTheRestartIsToldWithinTheHour() {
        underCodeDeployWithAMovedTag();

        watch(ofHours(1));

        assertThat(events(NOTICE))
                .extracting(notice -> notice.subject().escalation().runbook())
                .containsExactly("floating-image");
    }

    @Test
    void theHourlyLookAtEcrIsMadeUpForWhenNoSweepRanInItsMinute() {
        underCodeDeployWithAMovedTag();

        for (int sweeps = 0; sweeps < 4; sweeps++) {
            sweep();
            world.time.pass(ofMinutes(20));
        }

        assertThat(events(NOTICE)).hasSize(1);
    }

    @Test
    void theNoticeGivesTheEndOfTheOldestTasksLease() {
        var api = withALease("change-mode=noop");
        pass(ofHours(5));
        api.task(0).replace("Fargate retires it");
        pass(ofMinutes(2));

        sweep();

        assertThat(events(NOTICE).get(0).subject().deadline())
                .isCloseTo(api.task(0).files.get(0).loaded.ceiling, within(2, SECONDS));
    }

    @Test
    void aLeaseThatTheAgentHasReplacedEndsWithItsTermAndNotAtItsCeiling() {
        world.vault.leaseTtl = ofHours(8);
        var api = withALease("change-mode=noop");
        api.task(1).restartAgent();
        pass(ofSeconds(5));

        sweep();

        assertThat(events(NOTICE).get(0).subject().deadline())
                .isCloseTo(api.task(1).files.get(0).loaded.end(now()), within(2, SECONDS));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDeadLeaseDisprovesThatTheAppReloadsByItselfAndAReplacedOneDoesNot(boolean dead) {
        var api = withALease("change-mode=noop");
        api.spec.confirms = true;
        api.task(0).restartAgent();
        api.task(0).reload();
        pass(ofSeconds(5));
        sweep();

        if (dead) {
            api.task(1).revoke();
        } else {
            api.task(1).restartAgent();
        }
        watch(ofMinutes(2));

        assertThat(state(api).notices().selfReloading().contains("db")).isEqualTo(!dead);
    }

    @Test
    void aServiceThatIsPagedGetsNoNoticeOfTheSameThing() {
        observeOnly();
        withALease().tasks().forEach(EcsTask::revoke);

        watch(ofMinutes(2));

        assertThat(events(AT_RISK))
                .singleElement()
                .matches(page -> page.subject().observeMode());
        assertThat(events(NOTICE)).isEmpty();
    }

    @Test
    void aReloadWithNoRouteIsForecastAsTheRestartThatItBecomes() {
        world.vault.maxTtl = ofDays(3);
        start(signalled(2).reads(DB).labelled("restart=redeploy").with(spec -> {
            spec.exec = false;
            spec.minimumPercent = 0;
        }));

        sweep();

        assertThat(events(NOTICE))
                .extracting(notice -> notice.subject().escalation().runbook())
                .containsExactly("health-floor");
    }

    @Test
    void threeRestartsThatAreSpreadOverMoreThanADayAreNoCauseForANotice() {
        var api = withALease();
        for (int i = 0; i < 3; i++) {
            api.task(0).revoke();
            watch(ofMinutes(4));
            pass(ofHours(13));
        }

        assertThat(acts()).hasSize(3);
        assertThat(events(NOTICE)).isEmpty();
    }
}
