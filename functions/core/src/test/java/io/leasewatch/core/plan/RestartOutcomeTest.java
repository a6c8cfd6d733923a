package io.leasewatch.core.plan;

import static io.leasewatch.core.state.Control.Kind.EXPEDITE;
import static io.leasewatch.core.state.Event.Type.ACTION_FAILED;
import static io.leasewatch.core.state.Event.Type.ACTION_TAKEN;
import static io.leasewatch.core.state.Event.Type.ACTION_VERIFIED;
import static io.leasewatch.core.state.Event.Type.BREAKER_OPENED;
import static io.leasewatch.core.state.Event.Type.FINDING_CLOSED;
import static io.leasewatch.core.state.Event.Type.FINDING_OPENED;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Spec;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What follows a restart whose call, or whose replacements, could not be seen. */
class RestartOutcomeTest extends InAWorld {
    @ParameterizedTest
    @CsvSource({
        "redeploy, LOST_REPLY",
        "redeploy, LOST_REQUEST",
        "redeploy, LANDS_LATE",
        "redeploy, CRASH_BEFORE",
        "redeploy, CRASH_AFTER",
        "redeploy, THROTTLED",
        "stop, LOST_REPLY",
        "stop, LOST_REQUEST",
        "stop, LANDS_LATE",
        "stop, CRASH_BEFORE",
        "stop, CRASH_AFTER",
        "stop, THROTTLED"
    })
    void restartsExactlyOnceWhateverBecomesOfTheFirstCall(String how, Fault fault) {
        var api = start(service("api").tasks(1).reads(CONFIG).labelled("restart=" + how));
        write(CONFIG);
        fail("Restarter." + how, fault);
        sweep();
        mend();
        sweep();

        watch(ofMinutes(6));

        assertThat(api.current()).isTrue();
        assertThat(acts()).hasSize(1);
        assertThat(details(ACTION_TAKEN)).singleElement().asString().startsWith("attempt 1 ");
        assertThat(events(ACTION_FAILED)).isEmpty();
    }

    @Test
    void countsARefusedRestartAsAnAttempt() {
        var api = start(service("api").reads(CONFIG));
        write(CONFIG);
        fail("Restarter.redeploy", Fault.ERROR);

        watch(ofMinutes(10));

        assertThat(details(ACTION_FAILED)).containsExactly("was refused", "was refused", "was refused");
        assertThat(details(BREAKER_OPENED)).singleElement().asString().contains("render-drift", "source-changed");
        assertThat(heldBy(api)).isEqualTo("breaker");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void waitsForTheReplacementOfTheOneStopThatWentThrough(boolean unhealthy) {
        var api = start(service("api").tasks(4).reads(CONFIG).labelled("restart=stop", "max-unavailable=2"));
        if (unhealthy) {
            api.tasks().forEach(EcsTask::sicken);
        }
        api.spec.boot = ofSeconds(100);
        write(CONFIG);
        world.faults = call -> call.equals("Restarter.stop") && acts().size() == 1 ? Fault.THROTTLED : Fault.NONE;

        watch(ofMinutes(2));
        assertThat(events(ACTION_VERIFIED)).isEmpty();

        sweep();
        assertThat(events(ACTION_VERIFIED)).extracting(Event::tasks).containsExactly(List.of("task/api-1"));
    }

    @Test
    void doesNotTakeATaskThatShowsAgainForTheReplacement() {
        budget(1);
        var api = start(service("api").tasks(4).reads(DB).labelled("restart=stop", "max-unavailable=2"));
        api.task(1).restartAgent();
        world.order(EXPEDITE, api, ofMinutes(1));
        api.spec.boot = ofMinutes(10);
        pass(ofSeconds(5));
        fail("Fleet.tasks", Fault.MISSING);
        sweep();
        mend();

        watch(ofMinutes(5));

        assertThat(acts()).containsExactly("STOP api-2");
        assertThat(state(api).disrupted()).isTrue();
    }

    @Test
    void doesNotCallARestartVerifiedBeforeTheNewTasksHaveReported() {
        start(service("api").reads(CONFIG));
        write(CONFIG);
        world.watchdog.receiptDelays = () -> List.of(ofSeconds(100));

        watch(ofMinutes(2));
        assertThat(events(ACTION_VERIFIED)).isEmpty();
        assertThat(details(FINDING_OPENED)).noneMatch(detail -> detail.contains("no receipt"));

        sweep();
        assertThat(events(ACTION_VERIFIED)).hasSize(1);
    }

    @Test
    void givesUpWithoutCountingWhenWhatTheNewTasksHoldCannotBeLearned() {
        var api = start(service("api").reads(CONFIG).labelled("rollout-timeout=5m"));
        write(CONFIG);
        sweep();
        fail("Reader.ask", Fault.ERROR);

        watch(ofMinutes(4));
        assertThat(state(api).claim()).isNotNull();
        watch(ofMinutes(3));

        assertThat(details(ACTION_FAILED)).singleElement().asString().contains("is not known");
        assertThat(state(api).failures().attempts()).isEmpty();
        assertThat(events(FINDING_CLOSED)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, Claim.Goal.MOST_CHANGES + 1})
    void doesNotBlameARestartForAWriteThatCameAfterIt(int changes) {
        Secret[] secrets = Secret.manyKv(changes);
        start(service("api").reads(secrets));
        Stream.of(secrets).forEach(world.vault::write);
        pass(ofSeconds(11));
        sweep();
        pass(ofSeconds(30));
        write(secrets[0]);

        watch(ofMinutes(3));

        assertThat(failedRemedies()).isEmpty();
        assertThat(events(ACTION_VERIFIED)).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, Claim.Goal.MOST_CHANGES + 1})
    void blamesARestartWhoseReplacementsLackAnEarlierWrite(int changes) {
        Secret[] secrets = Secret.manyKv(changes);
        var api = start(service("api").reads(secrets));
        api.spec.staleAtBirth = true;
        Stream.of(secrets).forEach(world.vault::write);
        pass(ofSeconds(11));

        watch(ofMinutes(3));

        assertThat(failedRemedies()).first().asString().contains("a replacement is stale too");
        assertThat(events(ACTION_VERIFIED)).isEmpty();
    }

    @Test
    void believesASlowRolloutAtOnceAndForgetsItSlowly() {
        var api = start(service("api").reads(CONFIG).labelled("rollout-timeout=10m"));
        api.spec.boot = ofSeconds(460);
        write(CONFIG);
        watch(ofMinutes(10));
        assertThat(state(api).restarts().rollout()).isEqualTo(ofMinutes(8));

        api.spec.boot = ofSeconds(20);
        write(CONFIG);
        sweep();
        assertThat(state(api).claim().verifyBy()).isEqualTo(now().plus(ofMinutes(16)));
        watch(ofMinutes(3));
        assertThat(state(api).restarts().rollout()).isEqualTo(ofMinutes(6));
    }

    @Test
    void doesNotTimeARolloutByItsOwnAbsence() {
        var api = start(service("api").reads(CONFIG));
        write(CONFIG);
        sweep();
        pass(ofMinutes(50));

        sweep();

        assertThat(state(api).restarts().rollout()).isEqualTo(ofSeconds(10));
    }

    @Test
    void givesEcsTimeToShowANewDeploymentInPlaceOfAHaltedOne() {
        var api = start(service("api").reads(CONFIG).with(spec -> spec.circuitBreaker = Spec.CircuitBreaker.HALTS));
        world.vault.writeBad(CONFIG);
        pass(ofMinutes(1));
        sweep();
        pass(ofMinutes(2));
        api.ignoresRestarts = true;
        world.order(Control.Kind.EXPEDITE, api, ofHours(1));

        sweep();
        assertThat(failedRemedies())
                .as("our own halted deployment is plain at once")
                .hasSize(1);

        pass(ofMinutes(4));
        sweep();
        assertThat(failedRemedies()).hasSize(1);
    }

    @Test
    void doesNotCallADeploymentRolledBackBeforeEcsHasHadTimeToShowIt() {
        start(service("api").reads(CONFIG)).ignoresRestarts = true;
        write(CONFIG);

        watch(ofMinutes(5));
        assertThat(events(ACTION_FAILED)).isEmpty();

        sweep();
        assertThat(events(ACTION_FAILED)).hasSize(1);
    }

    @Test
    void endsAClaimThatNoLookCouldSettleWhenItsTimeIsUp() {
        var api = start(service("api").reads(CONFIG).labelled("rollout-timeout=5m"));
        write(CONFIG);
        fail("Restarter.redeploy", Fault.LOST_REQUEST);
        sweep();
        fail("Fleet.services", Fault.ERROR);

        watch(ofMinutes(6));

        assertThat(state(api).claim()).isNull();
        assertThat(state(api).disrupted()).isTrue();
    }

    @Test
    void doesNotBlameARestartForASecretThatItWasNotFor() {
        var api = start(service("api").reads(DB, CONFIG).labelled("secret.config.change-mode=noop"));
        api.spec.staleAtBirth = true;
        write(CONFIG);
        api.task(0).revoke();

        watch(ofMinutes(2));

        assertThat(events(ACTION_VERIFIED)).hasSize(1);
    }

    @Test
    void aSuccessClearsTheAttemptsThoughSiblingsAreStillStale() {
        start(service("api").reads(CONFIG).labelled("restart=stop").with(spec -> spec.receipts = false));
        write(CONFIG);
        fail("Restarter.stop", Fault.ERROR);
        sweep();
        mend();

        watch(ofMinutes(2));

        assertThat(details(ACTION_TAKEN))
                .extracting(text -> text.substring(0, 9))
                .containsExactly("attempt 2", "attempt 1");
    }

    @Test
    void expectsNoMoreHealthyTasksThanTheStopCouldBring() {
        var api =
                start(service("api").tasks(4).reads(DB).labelled("restart=stop", "max-unavailable=2", "when=changed"));
        api.task(0).sicken();
        api.task(1).restartAgent();
        pass(ofMinutes(1));

        watch(ofMinutes(2));

        assertThat(events(ACTION_VERIFIED)).hasSize(1);
    }
}
