package io.leasewatch.core.plan;

import static io.leasewatch.core.state.Event.Type.ACTION_HELD;
import static io.leasewatch.core.state.Event.Type.FINDING_OPENED;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a remedy goes: not before it is needed, and early enough. The world begins on a Monday at noon. */
class TimingTest extends InAWorld {
    @Test
    void leavesAReissuedLeaseUntilItsActByTimeAndReplacesItBeforeItEnds() {
        world.vault.leaseTtl = ofHours(3);
        var api = start(service("api").tasks(1).reads(DB));
        EcsTask old = api.task(0);
        old.restartAgent();
        Instant end = old.files.get(0).loaded.end(now());

        watch(ofHours(2));
        assertThat(acts()).isEmpty();
        assertThat(hold(api)).extracting(Hold::by, Hold::until).containsExactly("not-due", end.minus(ofMinutes(15)));
        assertThat(hold(api).advice()).contains("leasewatch expedite prod/api");
        assertThat(events(FINDING_OPENED).get(0).subject().deadline()).isEqualTo(end);
        assertThat(events(ACTION_HELD)).hasSize(1);
        assertThat(atRisk(api)).isFalse();

        watch(ofMinutes(50));
        assertThat(old.stopped()).isTrue();
        assertThat(now()).isBefore(end);
    }

    @Test
    void doesNotRestartHourlyForACertificateThatIsIssuedHourly() {
        var api = start(service("api").reads(TLS));

        for (int hour = 0; hour < 5; hour++) {
            api.tasks().forEach(EcsTask::restartAgent);
            watch(ofHours(1));
        }

        assertThat(acts()).isEmpty();
    }

    @Test
    void restartsOnAnyDriftWhenTheLabelsAskForThat() {
        start(service("api").reads(TLS).labelled("when=changed")).task(0).restartAgent();

        watch(ofMinutes(2));

        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void mergesChangesThatComeWithinTheSettleTime() {
        var api = start(service("api").reads(CONFIG).with(spec -> spec.receipts = false));
        for (int i = 0; i < 3; i++) {
            world.vault.write(CONFIG);
            pass(ofSeconds(8));
            sweep();
        }
        assertThat(hold(api)).extracting(Hold::by, Hold::until).containsExactly("settling", now().plusSeconds(2));

        pass(ofSeconds(2));
        watch(ofMinutes(5));

        assertThat(acts()).containsExactly("REDEPLOY api");
        assertThat(api.current()).isTrue();
    }

    @Test
    void aSecretThatNeverStopsChangingCannotPutOffItsRestart() {
        start(service("api").reads(CONFIG));
        Instant first = now();

        while (acts().isEmpty() && now().isBefore(first.plus(ofMinutes(5)))) {
            world.vault.write(CONFIG);
            sweep();
            pass(ofSeconds(5));
        }

        assertThat(world.ecs.acts).extracting(Act::at).containsExactly(first.plusSeconds(60));
    }

    @Test
    void waitsOutTheClocksSkewOnlyWhenJudgingByTimes() {
        var inferred = start(service("a").reads(CONFIG).labelled("settle=0").with(spec -> spec.receipts = false));
        start(service("b").reads(OTHER).labelled("settle=0"));
        world.vault.write(CONFIG);
        world.vault.write(OTHER);

        sweep();

        assertThat(heldBy(inferred)).isEqualTo("settling");
        assertThat(acts()).containsExactly("REDEPLOY b");
    }

    @Test
    void aDeadCredentialDoesNotWaitForAChangeToSettle() {
        start(service("api").reads(CONFIG, DB)).task(0).revoke();
        world.vault.write(CONFIG);

        sweep();

        assertThat(acts()).hasSize(1);
    }

    @Test
    void waitsForTheMaintenanceWindow() {
        var api = start(service("api").reads(CONFIG).labelled("window=15:00-16:00 Europe/Berlin"));
        Instant opens = Timeline.START.plus(ofHours(2));
        write(CONFIG);

        watch(ofMinutes(90));
        assertThat(hold(api)).extracting(Hold::by, Hold::until).containsExactly("window", opens);
        assertThat(atRisk(api)).isFalse();

        watch(ofMinutes(30));
        assertThat(world.ecs.acts).singleElement().extracting(Act::at).matches(at -> !at.isBefore(opens));
    }

    @Test
    void doesNotWaitForAWindowThatOpensAfterTheCredentialEnds() {
        var api = start(service("api").tasks(1).reads(DB, CONFIG).labelled("window=20:00-21:00"));
        EcsTask old = api.task(0);
        old.restartAgent();
        Instant actBy = old.files.get(0).loaded.end(now()).minus(ofMinutes(15));
        write(CONFIG);

        sweep();
        assertThat(hold(api)).extracting(Hold::by, Hold::until).containsExactly("window", actBy);

        watch(ofMinutes(15));
        assertThat(api.current()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"12, 1", "48, 0"})
    void usesTheLastWindowBeforeAReissuedCredentialIsDue(int hoursOfLife, int restarts) {
        world.vault.certificateLife = ofHours(hoursOfLife);
        start(service("api").reads(TLS).labelled("window=12:00-13:00")).task(0).restartAgent();

        watch(ofMinutes(5));

        assertThat(acts()).hasSize(restarts);
    }

    @Test
    void aWindowHoldsNeitherASignalNorASecretThatHasNone() {
        start(service("a").tasks(1).reads(CONFIG).labelled("window=20:00-21:00", "change-mode=signal"));
        start(service("b").reads(OTHER, Secret.kv("third")).labelled("secret.other.window=20:00-21:00"));
        Stream.of(CONFIG, OTHER, Secret.kv("third")).forEach(this::write);

        watch(ofMinutes(2));

        assertThat(acts()).containsExactlyInAnyOrder("SIGNAL a-1", "REDEPLOY b");
    }

    @Test
    void startsSoonerOnceARolloutHasProvedSlowerThanTheLeadTime() {
        world.vault.certificateLife = ofHours(2);
        var api = start(service("api").reads(TLS, CONFIG).with(spec -> spec.boot = ofMinutes(25)));
        write(CONFIG);
        watch(ofMinutes(30));

        assertThat(alwaysCurrent(ofHours(2), List.of(api))).isTrue();
        assertThat(acts()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"1, lead-time=2m", "5, group=g"})
    void startsSoonerWhenOthersAreQueuedForTheSameTime(int budget, String label) {
        budget(budget);
        world.vault.certificateLife = ofHours(2);
        List<EcsService> services = IntStream.range(0, 6)
                .mapToObj(i -> service("s" + i).tasks(1).reads(TLS).labelled(label))
                .map(spec -> spec.with(each -> each.boot = ofMinutes(4)).start())
                .toList();
        pass(ofMinutes(80));

        assertThat(alwaysCurrent(ofMinutes(45), services)).isTrue();
        assertThat(acts()).hasSize(6);
    }

    @ParameterizedTest
    @CsvSource({
        "restart=stop, max-unavailable=1, 30",
        "restart=stop, max-unavailable=2, 18",
        "restart=redeploy, max-unavailable=1, 6",
        "change-mode=signal, max-unavailable=1, 0"
    })
    void allowsARoundForEachBatchOfAPacedRestart(String how, String batch, int minutes) {
        var api = start(service("api").tasks(5).reads(TLS).labelled(how, batch));
        sweep();

        var leads = LeadTimes.needed(List.of(plan(api).reviewed().judged()), ServiceState::empty, 1);

        assertThat(leads.getOrDefault(api.spec.id, Duration.ZERO)).isEqualTo(ofMinutes(minutes));
    }

    @Test
    void startsNoSoonerWhileTheBudgetHasRoomForAll() {
        List<EcsService> services = Stream.of("a", "b")
                .map(name -> service(name).reads(TLS).start())
                .toList();
        pass(ofMinutes(1));
        sweep();
        var judged =
                services.stream().map(each -> plan(each).reviewed().judged()).toList();

        assertThat(LeadTimes.needed(judged, ServiceState::empty, 2).values()).containsOnly(ofMinutes(6));
        assertThat(LeadTimes.needed(judged, ServiceState::empty, 1).values()).containsOnly(ofMinutes(6), ofMinutes(12));
    }

    @ParameterizedTest
    @CsvSource({"7, change-mode=restart, 1", "8, change-mode=restart, 0", "7, change-mode=signal, 0"})
    void warnsOfACredentialThatLivesTooBrieflyForRestarts(int minutes, String mode, int warnings) {
        world.vault.certificateLife = ofMinutes(minutes);
        var api = start(service("api").tasks(4).reads(TLS).labelled("restart=stop", mode));

        sweep();

        assertThat(warnings(api)).hasSize(warnings).allMatch(text -> text.contains("a restart takes 4m"));
    }

    @Test
    void asksForAnotherLookWhenAHoldEndsOrAResultIsDue() {
        var settling = start(service("a").reads(CONFIG));
        var rolling = start(service("b").reads(OTHER));
        var signalled = start(service("c").reads(TLS).labelled("change-mode=signal"));
        var starting = start(service("d").reads(TLS).labelled("change-mode=signal"));
        var fresh = start(service("e").reads(TLS));
        start(service("f").reads(Secret.kv("still")));
        signalled.task(0).restartAgent();
        starting.task(0).restartAgent();
        starting.task(0).takesCommands = false;
        write(OTHER);
        world.vault.write(CONFIG);
        pass(ofSeconds(1));

        sweep();

        assertThat(world.watchdog.last.lookAgain())
                .isEqualTo(Map.of(
                        settling.spec.id, now().plusSeconds(9),
                        rolling.spec.id, now().plusSeconds(10),
                        signalled.spec.id, now().plusSeconds(3),
                        starting.spec.id, now().plusSeconds(3),
                        fresh.spec.id, fresh.task(0).files.get(0).loaded.ceiling.minus(ofMinutes(15))));
    }

    private boolean alwaysCurrent(Duration length, List<EcsService> services) {
        return LongStream.range(0, length.toMinutes()).allMatch(unused -> {
            watch(ofMinutes(1));
            return services.stream().flatMap(each -> each.tasks().stream()).allMatch(EcsTask::current);
        });
    }

    @Test
    void aWriteSettlesOnceAndNotAgainWhenItIsRendered() {
        start(service("api").reads(CONFIG).with(spec -> spec.agentDelay = ofSeconds(8)));
        write(CONFIG);

        sweep();

        assertThat(acts()).containsExactly("REDEPLOY api");
    }
}
