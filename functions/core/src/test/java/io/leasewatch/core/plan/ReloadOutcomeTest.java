package io.leasewatch.core.plan;

import static io.leasewatch.core.state.Event.Type.ACTION_FAILED;
import static io.leasewatch.core.state.Event.Type.ACTION_HELD;
import static io.leasewatch.core.state.Event.Type.ACTION_VERIFIED;
import static io.leasewatch.core.state.Event.Type.FINDING_CLOSED;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Failures;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Spec;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What follows a signal or script that worked, failed, did harm, or left no word. */
class ReloadOutcomeTest extends InAWorld {
    @Test
    void triesEachNewContentOnOneTaskAndWatchesItBeforeTheRest() {
        var api = start(signalled(3).reads(CONFIG));
        for (int round = 0; round < 2; round++) {
            world.ecs.acts.clear();
            rendered(CONFIG);

            sweep();
            pass(ofSeconds(34));
            sweep();
            assertThat(acts()).containsExactly("SIGNAL api-1");

            pass(ofSeconds(1));
            sweep();
            assertThat(acts()).containsExactly("SIGNAL api-1", "SIGNAL api-2", "SIGNAL api-3");
            watch(ofMinutes(2));
        }
        assertThat(state(api).trustedReloads()).isEmpty();
        assertThat(events(ACTION_VERIFIED).get(1).tasks()).containsExactly("task/api-2", "task/api-3");
    }

    @Test
    void cutsTheWatchShortWhenTheSiblingsHaveLittleTime() {
        world.vault.certificateLife = ofMinutes(2);
        var api = start(signalled(2).reads(TLS));
        api.tasks().forEach(EcsTask::restartAgent);
        pass(Duration.between(now(), api.task(0).files.get(0).loaded.ceiling).minusSeconds(20));

        sweep();

        assertThat(state(api).claim().goal().probe().watch()).isEqualTo(ofSeconds(10));
    }

    @Test
    void watchesALoneTaskOnlyWhenOtherServicesMayFollowIt() {
        var api = start(signalled(1).reads(CONFIG, TLS));
        var web = start(service("web").reads(CONFIG));
        api.task(0).restartAgent();
        pass(ofMinutes(1));
        sweep();
        sweep();
        assertThat(events(ACTION_VERIFIED)).hasSize(1);

        api.spec.reaction = Spec.Reaction.SICKENS;
        rendered(CONFIG);
        sweep();
        pass(ofSeconds(3));
        sweep();

        assertThat(heldBy(web)).isEqualTo("canary");
    }

    @ParameterizedTest
    @CsvSource({
        "DIES, task api-1 stopped after a signal",
        "SICKENS, task api-1 turned unhealthy after a signal",
        "STOPS_ITS_CONTAINER, container app of task api-1 stopped after a signal"
    })
    void keepsASignalThatDidHarmFromTheSiblings(Spec.Reaction reaction, String harm) {
        var api = start(signalled(3).reads(CONFIG).labelled("on-failure=alert").with(spec -> spec.reaction = reaction));
        rendered(CONFIG);

        watch(ofMinutes(10));

        assertThat(acts()).containsExactly("SIGNAL api-1");
        assertThat(failedRemedies()).singleElement().asString().startsWith(harm);
        assertThat(hold(api)).extracting(Hold::by, Hold::why).containsExactly("reload-failed", harm);
    }

    @Test
    void restartsTheSiblingsInsteadAndTriesASignalAgainNextTime() {
        start(signalled(2).reads(CONFIG).with(spec -> spec.reaction = Spec.Reaction.DIES));
        rendered(CONFIG);
        sweep();
        pass(ofSeconds(20));
        sweep();
        assertThat(events(ACTION_FAILED)).hasSize(1);

        watch(ofMinutes(5));
        rendered(CONFIG);
        sweep();

        assertThat(world.ecs.acts)
                .extracting(Act::action)
                .containsExactly(Action.SIGNAL, Action.REDEPLOY, Action.SIGNAL);
    }

    @Test
    void doesNotBlameASignalForATaskThatWasUnhealthyBeforeIt() {
        var api = start(signalled(1).reads(CONFIG));
        api.task(0).sicken();
        rendered(CONFIG);

        watch(ofMinutes(3));

        assertThat(events(ACTION_FAILED)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"scale-in", "deployment", "missing"})
    void doesNotBlameASignalForATaskThatWentForAnotherReason(String reason) {
        var api = start(signalled(2).reads(TLS));
        api.task(reason.equals("missing") ? 0 : 1).restartAgent();
        pass(ofMinutes(1));
        sweep();
        pass(ofSeconds(1));
        switch (reason) {
            case "scale-in" -> api.scale(1);
            case "deployment" -> api.deploy();
            default -> fail("Fleet.tasks", Fault.MISSING);
        }
        pass(ofMinutes(1));

        sweep();

        assertThat(acts()).hasSize(1);
        assertThat(events(ACTION_FAILED)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"FAILS, failed with exit code 3", "HANGS, timed out"})
    void showsHowAScriptFailedAndRestartsInstead(Spec.Reaction reaction, String detail) {
        var api = start(signalled(1).reads(CONFIG).labelled("change-mode=script", "change-script=reload"));
        api.spec.reaction = reaction;
        rendered(CONFIG);

        watch(ofMinutes(5));

        assertThat(acts()).containsExactly("SCRIPT api-1", "REDEPLOY api");
        assertThat(details(ACTION_FAILED)).containsExactly(detail);
        assertThat(state(api).failures()).isEqualTo(Failures.NONE);
    }

    @Test
    void keepsAScriptsOutputInTheHistoryAlone() {
        var api = start(signalled(1).reads(CONFIG).with(spec -> spec.reaction = Spec.Reaction.FAILS));
        rendered(CONFIG);

        sweep();

        assertThat(world.table.history.toString()).contains("hunter2");
        assertThat(Json.write(List.of(world.watchdog.published, state(api)))).doesNotContain("hunter2");
    }

    @Test
    void movesOnToTheSiblingOfATaskWhoseCommandNeverStarts() {
        start(signalled(2).reads(CONFIG));
        rendered(CONFIG);
        fail("ReloadSender.send", Fault.THROTTLED);
        sweep();
        mend();

        watch(ofMinutes(4));

        assertThat(acts()).containsExactly("SIGNAL api-2", "SIGNAL api-1");
        assertThat(events(ACTION_FAILED)).isEmpty();
    }

    @Test
    void restartsWhenACommandHasNotStartedWithinTheRenderTimeout() {
        start(signalled(1).reads(CONFIG));
        rendered(CONFIG);
        fail("ReloadSender.send", Fault.THROTTLED);

        watch(ofMinutes(6));
        assertThat(acts()).isEmpty();

        sweep();
        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void givesUpSoonerWhenThatLeavesARestartHalfOfTheTime() {
        world.vault.certificateLife = ofMinutes(8);
        var api = start(signalled(1).reads(TLS).labelled("on-failure=alert"));
        world.vault.certificateLife = ofDays(1);
        api.task(0).restartAgent();
        pass(Duration.between(now(), api.task(0).files.get(0).loaded.ceiling).minus(ofMinutes(6)));
        fail("ReloadSender.send", Fault.THROTTLED);

        watch(ofMinutes(3));
        assertThat(events(ACTION_HELD)).isEmpty();

        sweep();
        assertThat(hold(api).why()).isEqualTo("the signal never started: throttled");
    }

    @Test
    void doesNotCountALostResultAsAFixAndStopsAfterThree() {
        var api = start(signalled(1).reads(CONFIG).labelled("on-failure=alert"));
        rendered(CONFIG);
        fail("ReloadSender.send", Fault.LOST_REPLY);

        watch(ofMinutes(5));

        assertThat(acts()).hasSize(3);
        assertThat(details(ACTION_FAILED)).containsOnly("may have run: no reply came");
        assertThat(events(FINDING_CLOSED)).isEmpty();
        assertThat(heldBy(api)).isEqualTo("reload-failed");
    }

    @Test
    void remembersAFailedCommandWhileVaultIsSealed() {
        var api = start(signalled(1).reads(CONFIG).labelled("on-failure=alert").with(spec -> spec.receipts = false));
        api.spec.reaction = Spec.Reaction.FAILS;
        write(CONFIG);
        watch(ofMinutes(2));
        world.vault.seal();
        sweep();
        world.vault.unseal();

        watch(ofMinutes(2));

        assertThat(acts()).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"LOST_REPLY", "CRASH_AFTER"})
    void needsNoSecondSignalWhenTheAppConfirmsTheFirst(Fault fault) {
        var api = start(signalled(1).reads(CONFIG).with(spec -> spec.confirms = true));
        rendered(CONFIG);
        world.watchdog.timeout = ofSeconds(20);
        fail("ReloadSender.send", fault);
        sweep();
        mend();

        watch(ofMinutes(2));

        assertThat(acts()).hasSize(1);
        assertThat(state(api).findings()).isEmpty();
        assertThat(state(api).claim()).isNull();
        assertThat(state(api).failures()).isEqualTo(Failures.NONE);
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "LOST_REPLY", "CRASH_AFTER"})
    void sendsNoSecondCommandWhileTheFirstMayBeOnItsWay(Fault fault) {
        world.watchdog.timeout = ofSeconds(20);
        world.ecs.runCommandDelay = ofSeconds(80);
        var api = start(signalled(1).reads(CONFIG).with(spec -> spec.onEc2 = true));
        rendered(CONFIG);
        fail("ReloadSender.send", fault);
        sweep();
        mend();

        pass(ofSeconds(70));
        sweep();
        assertThat(acts()).hasSize(1);

        watch(ofMinutes(6));
        assertThat(acts()).hasSize(fault == Fault.NONE ? 1 : 2);
        assertThat(state(api).findings()).isEmpty();
    }

    @Test
    void givesUpOnAResultThatNeverComes() {
        var api = start(signalled(1).reads(CONFIG).labelled("on-failure=alert").with(spec -> spec.onEc2 = true));
        rendered(CONFIG);
        fail("ReloadSender.collect", Fault.ERROR);

        watch(ofMinutes(12));

        assertThat(hold(api).why()).isEqualTo("the signal may have run: no result came");
    }

    @Test
    void doesNotBelieveADeliveryThatTheAppContradicts() {
        var api = start(signalled(1).reads(CONFIG).with(spec -> spec.reaction = Spec.Reaction.KEEPS_THE_OLD));
        rendered(CONFIG);

        watch(ofMinutes(10));

        assertThat(acts()).hasSize(3);
        assertThat(details(ACTION_FAILED))
                .containsOnly("delivered, and still stale: config render-drift, config source-changed");
        assertThat(heldBy(api)).isEqualTo("breaker");
    }

    @Test
    void doesNotBlameADeliveryForARenderThatCameAfterIt() {
        var api = start(signalled(1).reads(TLS));
        for (int i = 0; i < 4; i++) {
            api.task(0).restartAgent();
            pass(ofMinutes(1));
            sweep();
        }

        assertThat(acts()).hasSize(4);
        assertThat(events(ACTION_FAILED)).isEmpty();
    }

    @Test
    void doesNotVerifyASignalWhileTheReceiptsCannotBeRead() {
        var api = start(signalled(1).reads(CONFIG));
        rendered(CONFIG);
        sweep();
        fail("Receipts.receiptStatuses", Fault.THROTTLED);

        watch(ofMinutes(3));
        assertThat(state(api).claim()).isNotNull();

        watch(ofMinutes(3));
        assertThat(state(api).claim()).as("it can't hold the service for good").isNull();
        assertThat(events(ACTION_VERIFIED)).isEmpty();
        assertThat(events(FINDING_CLOSED)).isEmpty();
    }

    @Test
    void doesNotEndAWatchOnALookThatBeganTooEarly() {
        start(signalled(2)
                .reads(CONFIG)
                .labelled("on-failure=alert")
                .with(spec -> spec.reaction = Spec.Reaction.SICKENS));
        rendered(CONFIG);
        sweep();
        pass(ofSeconds(10));
        fail("Receipts.receiptStatuses", Fault.STALL);

        sweep();

        assertThat(acts()).containsExactly("SIGNAL api-1");
    }

    @Test
    void doesNotBlameADeliveryForAWriteThatCameAfterIt() {
        start(signalled(1).reads(CONFIG).with(spec -> spec.receipts = false));
        write(CONFIG);
        sweep();
        write(CONFIG);

        watch(ofMinutes(3));

        assertThat(acts()).hasSize(2);
        assertThat(events(ACTION_FAILED)).isEmpty();
    }

    @Test
    void aDeliveryEndsATasksTroubleThoughItIsStaleAgain() {
        var api = start(signalled(1).reads(TLS));
        api.task(0).restartAgent();
        fail("ReloadSender.send", Fault.THROTTLED);
        watch(ofMinutes(2));
        mend();
        sweep();
        api.task(0).restartAgent();
        pass(ofSeconds(2));

        sweep();

        assertThat(state(api).failures()).isEqualTo(Failures.NONE);
    }

    @ParameterizedTest
    @CsvSource({"99, false", "100, true"})
    void takesACommandThatFailedInOverAHundredTasksToFailEverywhere(int earlier, boolean everywhere) {
        var api = start(signalled(1).reads(CONFIG).with(spec -> spec.reaction = Spec.Reaction.FAILS));
        rendered(CONFIG);
        sweep();
        Map<String, Failures.ReloadFailure> reloads = new HashMap<>();
        IntStream.range(0, earlier).forEach(i -> reloads.put("t" + i, new Failures.ReloadFailure(now(), 0, true, "")));
        remember(state(api).withFailures(Failures.NONE.withReloads(reloads)));

        pass(ofMinutes(1));
        sweep();

        assertThat(state(api).failures().harm() != null).isEqualTo(everywhere);
    }

    private void rendered(Secret secret) {
        write(secret);
        pass(ofMinutes(1));
    }
}
