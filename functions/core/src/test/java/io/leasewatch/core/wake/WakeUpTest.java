package io.leasewatch.core.wake;

import static io.leasewatch.core.state.Event.Type.FINDING_CLOSED;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.sweep.SweepResult;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WakeUpTest extends InAWorld {
    @BeforeEach
    void deliverWakeUps() {
        world.watchdog.wakeUps = true;
    }

    @Test
    void aReceiptThatShowsDriftLeadsToASignalWithNoScheduledSweep() {
        var api = start(signalled(1).reads(TLS));
        Instant rendered = now();
        api.task(0).restartAgent();

        pass(ofSeconds(30));

        assertThat(world.ecs.acts)
                .singleElement()
                .extracting(Act::at)
                .matches(at -> at.isBefore(rendered.plusSeconds(13)));
        assertThat(events(FINDING_CLOSED)).hasSize(1);
    }

    @Test
    void aHoldThatEndsWhileItsSweepIsStillRunningIsLookedAtAgainAtOnce() {
        world.watchdog.wakeUps = false;
        var api = start(service("api").reads(CONFIG).labelled("await-render=false"));
        sweep();
        world.vault.write(CONFIG);
        Instant settled = now().plusSeconds(10);
        fail("Store.save", Fault.STALL);

        SweepResult swept = wake(api);

        assertThat(acts()).isEmpty();
        assertThat(now()).isAfter(settled);
        assertThat(swept.lookAgain()).containsExactly(Map.entry(api.spec.id, settled));
    }

    @Test
    void aReceiptThatShowsNoDriftOrComesAgainWakesNobody() {
        world.watchdog.receiptDelays = () -> List.of(ofSeconds(1), ofMinutes(10));
        var api = start(service("api").tasks(1).reads(TLS));
        assertThat(world.watchdog.sweeps).isZero();

        api.task(0).restartAgent();
        pass(ofMinutes(15));

        assertThat(world.watchdog.sweeps).isEqualTo(1);
    }

    @Test
    void thePulseReadsEachSourceOnceAndWakesOnlyTheReadersOfOneThatChanged() {
        var api = start(service("api").tasks(10).reads(CONFIG));
        var web = start(service("web").reads(CONFIG));
        start(service("other").reads(OTHER, DB));
        sweep();
        world.vault.questions = 0;
        assertThat(world.watchdog.pulse()).isEmpty();
        assertThat(world.vault.questions).isEqualTo(2);

        world.vault.write(CONFIG);
        assertThat(world.watchdog.pulse()).containsOnly(api.spec.id, web.spec.id);
        pass(ofSeconds(12));

        assertThat(acts()).containsExactly("REDEPLOY api");
        assertThat(world.watchdog.pulse()).isEmpty();
    }

    @Test
    void aLookAtOneReaderDoesNotHideAChangeFromTheOthers() {
        var api = start(service("api").reads(CONFIG));
        var web = start(service("web").reads(CONFIG));
        sweep();
        world.vault.write(CONFIG);

        wake(api);

        assertThat(world.watchdog.pulse()).contains(web.spec.id);
    }

    @Test
    void thePulseKeepsItsListThroughAnOutageAndDropsWhatNobodyReads() {
        var api = start(service("api").reads(CONFIG));
        sweep();
        world.vault.seal();
        sweep();
        assertThat(world.watchdog.pulse()).isEmpty();
        assertThat(world.table.watches()).hasSize(1);

        api.scale(0);
        sweep();

        assertThat(world.table.watches()).isEmpty();
    }

    @Test
    void aLookAtOneServiceStillKeepsToTheBudget() {
        budget(1);
        var api = start(service("api").reads(CONFIG));
        var web = start(service("web").reads(OTHER));
        write(CONFIG);
        write(OTHER);

        wake(web);
        wake(api);

        assertThat(acts()).containsExactly("REDEPLOY web");
    }

    @Test
    void aRestartIsLookedAtSoonerWhileAnotherWaitsForTheBudget() {
        budget(1);
        var api = start(service("api").reads(CONFIG));
        start(service("web").reads(OTHER));
        write(CONFIG);
        sweep();
        assertThat(world.watchdog.last.lookAgain()).containsEntry(api.spec.id, now().plusSeconds(10));

        write(OTHER);
        sweep();

        assertThat(world.watchdog.last.lookAgain()).containsEntry(api.spec.id, now().plusSeconds(4));
    }

    @Test
    void aLookAtOneServiceTakesInItsGroup() {
        var api = start(service("a/api").reads(CONFIG).labelled("group=g"));
        start(service("b/web").reads(OTHER).labelled("group=g"));
        start(service("b/outsider").reads(OTHER));
        sweep();
        write(CONFIG);

        assertThat(wake(api).check().plans()).hasSize(2);
        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void aLookAtOneServiceRestartsNoMemberOfAGroupThatHasNeverBeenSweptWhole() {
        var api = start(service("api").reads(CONFIG).labelled("group=g"));
        start(service("web").reads(OTHER).labelled("group=g")).task(0).sicken();
        write(CONFIG);

        wake(api);
        wake(api);

        assertThat(acts()).isEmpty();
    }

    @Test
    void aWakeUpForAClusterThatIsNotOursIsDropped() {
        var api = start(service("api").reads(CONFIG));
        world.watchdog.settings = new Settings(List.of("other"), true, 5, Set.of(), List.of(), null);

        assertThat(wake(api).status()).isEqualTo(SweepResult.Status.NEEDLESS);
    }

    @Test
    void aScheduledSweepThatMetTheLockIsDroppedOnlyIfAnotherHasBegunSince() {
        start(service("api").reads(CONFIG));
        WakeUp again = WakeUp.forEverything(now()).again().wakeUp();
        pass(ofSeconds(2));

        assertThat(world.watchdog.sweep(again).orElseThrow().status()).isEqualTo(SweepResult.Status.DONE);
        assertThat(world.watchdog.sweep(again).orElseThrow().status()).isEqualTo(SweepResult.Status.NEEDLESS);
    }

    @Test
    void followUpsEndBeforeLambdaWouldTakeThemForALoop() {
        var api = start(signalled(1).reads(TLS));
        api.task(0).takesCommands = false;
        api.task(0).restartAgent();

        pass(ofMinutes(10));

        assertThat(world.watchdog.sweeps).isBetween(5, 13);
    }

    @Test
    void manyServicesAreSplitOverMessagesAndMergeAgainWithoutLoss() {
        List<ServiceId> services = IntStream.range(0, 450)
                .mapToObj(i -> new ServiceId("prod", "s" + i))
                .toList();

        List<WakeUp> messages = WakeUp.forServices(services, now()).stream()
                .map(WakeUp.Delayed::wakeUp)
                .toList();
        WakeUp merged = messages.stream().reduce(WakeUp.forTasks(Map.of("prod", Set.of("t")), now()), WakeUp::and);

        assertThat(messages).hasSize(3);
        assertThat(merged.services()).containsExactlyInAnyOrderElementsOf(services);
        assertThat(merged.tasks()).isEqualTo(Map.of("prod", Set.of("t")));
    }

    @Test
    void aBadMessageAffectsOnlyItsOwnSender() {
        var api = start(service("api").reads(CONFIG));

        ReceiptReceiver.Taken taken = new ReceiptReceiver(world.table)
                .take(List.of(
                        new ReceiptReceiver.Message("1", "AIDAUSER", now(), "{}"),
                        new ReceiptReceiver.Message("2", "AROAAPP:api-1", now(), "hunter2")));
        sweep();

        assertThat(taken.retry()).isEmpty();
        assertThat(taken.notes()).hasSize(2).noneMatch(note -> note.contains("hunter2"));
        assertThat(plan(api).reviewed().judged().tasks())
                .extracting(JudgedTask::verdict)
                .containsExactly(Verdict.UNKNOWN, Verdict.FRESH);
    }

    @Test
    void aReceiptThatCouldNotBeStoredIsTakenAgain() {
        var api = start(signalled(1).reads(TLS));
        fail("Receipts.file", Fault.THROTTLED);
        api.task(0).restartAgent();
        pass(ofSeconds(10));
        mend();

        pass(ofMinutes(1));

        assertThat(acts()).hasSize(1);
    }
}
