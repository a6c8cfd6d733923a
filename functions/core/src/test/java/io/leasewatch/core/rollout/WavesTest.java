package io.leasewatch.core.rollout;

import static io.leasewatch.core.state.Control.Kind.EXPEDITE;
import static io.leasewatch.core.state.Control.Kind.PAUSE;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.state.Control;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A change spreads only as fast as it proves itself. */
class WavesTest extends InAWorld {
    private static final Secret CONSUL = Secret.consul("routes");

    private List<EcsService> fleet(int count, String... labels) {
        return IntStream.range(0, count)
                .mapToObj(
                        i -> start(service("s" + (char) ('a' + i)).reads(CONFIG).labelled(labels)))
                .toList();
    }

    /** How many services were acted on in each minute in which any was. */
    private List<Long> waves() {
        return List.copyOf(world.ecs.acts.stream()
                .collect(Collectors.groupingBy(Act::at, TreeMap::new, Collectors.counting()))
                .values());
    }

    @Test
    void goesToOneServiceAndThenToWavesThatDouble() {
        budget(20);
        List<EcsService> all = fleet(18);
        write(CONFIG);

        watch(ofMinutes(18));

        assertThat(waves()).containsExactly(1L, 2L, 4L, 8L, 3L);
        assertThat(all).allMatch(EcsService::current);
    }

    @Test
    void aWaveKeepsToTheBudgetAndASoakHoldsNoSlot() {
        budget(1);
        fleet(4);
        write(CONFIG);

        watch(ofMinutes(10));

        // The third goes while the second soaks. The fourth is of the next wave, and waits for both.
        assertThat(world.ecs.acts)
                .extracting(act ->
                        Duration.between(world.ecs.acts.get(0).at(), act.at()).toMinutes())
                .containsExactly(0L, 3L, 4L, 7L);
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "2m, 3", "10m, 11"})
    void theNextWaveWaitsForTheSoak(String soak, int minutes) {
        fleet(2, "soak=" + soak);
        write(CONFIG);

        watch(ofMinutes(minutes));
        assertThat(acts()).hasSize(1);
        sweep();

        assertThat(acts()).hasSize(2);
    }

    @Test
    void aSweepIsWokenWhenTheSoakEndsAndStartsTheNextWave() {
        List<EcsService> all = fleet(2, "soak=20s");
        write(CONFIG);
        watch(ofMinutes(1));
        sweep();

        assertThat(world.watchdog.last.lookAgain()).containsEntry(all.get(0).spec.id, now().plusSeconds(20));
        pass(ofSeconds(20));
        wake(all.get(0));

        assertThat(acts()).containsExactly("REDEPLOY sa", "REDEPLOY sb");
    }

    @Test
    void aTaskThatStopsDuringTheSoakStartsItAgain() {
        List<EcsService> all = fleet(2, "soak=5m");
        write(CONFIG);
        watch(ofMinutes(3));
        all.get(0).task(0).crash("runs out of memory");
        pass(ofMinutes(1));

        watch(ofMinutes(6));
        assertThat(acts()).hasSize(1);
        sweep();

        assertThat(acts()).hasSize(2);
    }

    @Test
    void aSoakYieldsToExpedite() {
        List<EcsService> all = fleet(3);
        write(CONFIG);
        watch(ofMinutes(2));

        world.order(EXPEDITE, all.get(2), ofHours(1));
        sweep();

        assertThat(acts()).containsExactly("REDEPLOY sa", "REDEPLOY sc");
    }

    @Test
    void replacementsThatSendNoReceiptProveNothing() {
        List<EcsService> all = fleet(2);
        write(CONFIG);
        world.watchdog.receiptDelays = List::of;

        watch(ofMinutes(45));

        assertThat(acts()).containsExactly("REDEPLOY sa");
        assertThat(heldBy(all.get(1))).isEqualTo("canary");
    }

    @Test
    void aLaterServiceThatCanProveNothingHoldsUpItsWaveForHalfAnHour() {
        List<EcsService> all = fleet(4);
        all.get(1).spec.staleAtBirth = true;
        write(CONFIG);

        watch(ofMinutes(33));
        assertThat(heldBy(all.get(3))).isEqualTo("canary");
        watch(ofMinutes(2));

        assertThat(all.get(3).current()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"opts out", "scales to zero", "is deleted"})
    void aCanaryHandsOverToOneOtherServiceWhenIt(String fate) {
        List<EcsService> all = fleet(3);
        write(CONFIG);
        watch(ofMinutes(2));
        switch (fate) {
            case "opts out" -> all.get(0).tags.put("leasewatch.ignore", "true");
            case "scales to zero" -> all.get(0).scale(0);
            default -> all.get(0).delete();
        }

        watch(ofMinutes(2));

        assertThat(acts()).containsExactly("REDEPLOY sa", "REDEPLOY sb");
    }

    @Test
    void noWaveStartsWhileAServiceThatJustProvedTheChangeCannotBeSeen() {
        var first = start(service("edge/first").reads(CONFIG));
        var second = start(service("second").reads(CONFIG));
        world.order(PAUSE, second, ofMinutes(6));
        write(CONFIG);
        watch(ofMinutes(5));
        pass(ofMinutes(1));
        first.hiddenFromListings = true;

        watch(ofMinutes(2));
        assertThat(hold(second).why()).startsWith("until edge/first");
        first.hiddenFromListings = false;
        wake(second);

        assertThat(acts()).containsExactly("REDEPLOY first", "REDEPLOY second");
    }

    @Test
    void signalsForAVersionThatWasRenderedBeforeVaultWasSealedArePacedToo() {
        List<EcsService> all = fleet(3, "change-mode=signal");
        write(CONFIG);
        pass(ofMinutes(1));
        world.vault.seal();

        watch(ofMinutes(6));
        assertThat(world.ecs.acts).extracting(Act::service).containsOnly(all.get(0));
        world.vault.unseal();
        watch(ofMinutes(2));
        assertThat(world.ecs.acts).extracting(Act::service).containsOnly(all.get(0));
        watch(ofMinutes(4));

        assertThat(all).allMatch(EcsService::current);
    }

    private List<EcsService> loneReadersOfConsul(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> start(service("s" + i).tasks(1).reads(CONSUL).labelled("restart=stop")))
                .toList();
    }

    private void renderConsul(EcsService service) {
        service.task(0).render(service.task(0).files.get(0));
    }

    @Test
    void driftWithNoKnownSourceInSeveralServicesIsPacedAsOneChange() {
        List<EcsService> all = loneReadersOfConsul(5);
        world.vault.write(CONSUL);
        for (EcsService service : all) {
            renderConsul(service);
            pass(ofSeconds(11));
        }

        watch(ofMinutes(10));

        assertThat(waves()).containsExactly(1L, 2L, 2L);
        assertThat(all).allMatch(EcsService::current);
    }

    @Test
    void badContentWithNoKnownSourceStopsAtOneService() {
        List<EcsService> all = loneReadersOfConsul(3);
        world.lateFailures.write(CONSUL, ofSeconds(60), false);
        all.forEach(this::renderConsul);

        watch(ofMinutes(30));

        assertThat(acts()).hasSize(1);
        assertThat(hold(all.get(2)).why()).startsWith("prod/s0 took the files that changed at 2026-01-05");
    }

    @Test
    void aCanaryThatReloadedAndHasDriftedAgainHandsOver() {
        var reloads = start(signalled(1).reads(CONSUL));
        var other = loneReadersOfConsul(1).get(0);
        world.vault.write(CONSUL);
        renderConsul(reloads);
        watch(ofMinutes(2));
        world.order(Control.Kind.PAUSE, reloads, ofHours(2));

        world.vault.write(CONSUL);
        List.of(reloads, other).forEach(this::renderConsul);
        watch(ofMinutes(10));

        assertThat(reloads.task(0).reloads).isOne();
        assertThat(other.current()).isTrue();
    }

    @Test
    void driftThatComesMuchLaterIsAnotherChange() {
        List<EcsService> all = loneReadersOfConsul(2);
        all.get(0).spec.boot = ofHours(1);
        world.vault.write(CONSUL);
        renderConsul(all.get(0));
        watch(ofMinutes(11));

        renderConsul(all.get(1));
        watch(ofMinutes(2));

        assertThat(acts()).hasSize(2);
    }

    /** The canary, which takes an hour to start, and so holds the others back. */
    private EcsService slowCanary(Secret secret) {
        var canary = start(service("a").tasks(1).reads(secret));
        canary.spec.boot = ofHours(1);
        return canary;
    }

    @Test
    void aRedeployForOneTaskWaitsForWhatAnotherTaskWouldTakeWithIt() {
        slowCanary(CONFIG);
        var api = start(service("api").tasks(1).reads(CONFIG, CONSUL));
        write(CONFIG);
        watch(ofMinutes(1));
        api.scale(2);
        pass(ofMinutes(1));

        world.vault.write(CONSUL);
        api.task(1).render(api.task(1).files.get(1));
        watch(ofMinutes(3));

        assertThat(world.ecs.acts).extracting(Act::service).doesNotContain(api);
        assertThat(heldBy(api)).isEqualTo("canary");
    }

    @Test
    void aServiceTriesNoChangeWhileItWaitsForAnotherSoThatTwoCanariesNeverWaitForEachOther() {
        slowCanary(CONFIG);
        var api = start(service("api").tasks(1).reads(CONFIG, OTHER).labelled("secret.other.change-mode=signal"));
        write(CONFIG);
        watch(ofMinutes(1));

        write(OTHER);
        watch(ofMinutes(10));

        assertThat(world.ecs.acts).extracting(Act::service).doesNotContain(api);
    }

    @Test
    void aProvenChangeIsForgottenAfterADay() {
        var api = fleet(1).get(0);
        write(CONFIG);
        watch(ofMinutes(4));
        pass(ofHours(23));
        sweep();
        assertThat(state(api).trials()).hasSize(1);

        pass(ofHours(1));
        sweep();

        assertThat(state(api).trials()).isEmpty();
    }
}
