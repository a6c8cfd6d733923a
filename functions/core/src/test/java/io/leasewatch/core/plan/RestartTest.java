package io.leasewatch.core.plan;

import static io.leasewatch.core.state.Control.Kind.RESET;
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
import static org.assertj.core.api.Assertions.tuple;

import io.leasewatch.core.state.Event;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Spec;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A restart from its claim to its verification, and all that can come between. */
class RestartTest extends InAWorld {
    @Test
    void leavesAHealthyFleetAloneAndWritesNothingOnceItKnowsIt() {
        start(service("api").reads(DB, CONFIG));
        start(service("web").reads(CONFIG).with(spec -> spec.receipts = false));
        sweep();
        int saves = world.table.saves;

        watch(ofHours(2));

        assertThat(acts()).isEmpty();
        assertThat(world.watchdog.published).isEmpty();
        assertThat(world.table.saves).isEqualTo(saves);
    }

    @Test
    void tellsOfEachStepOnceAndClosesTheFindingOnlyWhenTheNewTasksAreSeen() {
        var api = start(service("api").reads(CONFIG).with(spec -> spec.receipts = false));
        List<String> old = api.tasks().stream().map(task -> task.arn).toList();
        write(CONFIG);

        watch(ofMinutes(5));

        assertThat(api.current()).isTrue();
        assertThat(acts()).containsExactly("REDEPLOY api");
        assertThat(world.watchdog.published)
                .extracting(Event::type, Event::tasks)
                .containsExactly(
                        tuple(FINDING_OPENED, old),
                        tuple(ACTION_TAKEN, old),
                        tuple(ACTION_VERIFIED, old),
                        tuple(FINDING_CLOSED, List.of()));
        assertThat(details(ACTION_TAKEN)).containsExactly("attempt 1 for config source-changed");
        assertThat(events(FINDING_CLOSED).get(0).staleSeconds()).isEqualTo(60);
    }

    @ParameterizedTest
    @ValueSource(strings = {"stop", "redeploy"})
    void triesThreeTimesAndThenAlertsWhenTheOldTaskOutlivesItsRestart(String how) {
        var api = start(service("api").tasks(1).reads(DB).labelled("restart=" + how, "rollout-timeout=10m"));
        api.ignoresRestarts = true;
        api.task(0).revoke();

        watch(ofHours(1));

        assertThat(acts()).hasSize(3);
        assertThat(details(ACTION_TAKEN)).last().isEqualTo("attempt 3 for db lease-gone");
        assertThat(details(ACTION_FAILED))
                .hasSize(3)
                .allMatch(why -> why.contains(how.equals("stop") ? "still running after 10m" : "or never began"));
        assertThat(details(BREAKER_OPENED)).singleElement().asString().contains("leasewatch.secret.db.ignore=true");
        assertThat(events(FINDING_CLOSED)).isEmpty();
        assertThat(heldBy(api)).isEqualTo("breaker");
    }

    @Test
    void opensTheBreakerOnReplacementsThatAreStaleAtBirthUntilItIsReset() {
        var api = start(service("api").reads(CONFIG).with(spec -> spec.staleAtBirth = true));
        write(CONFIG);

        watch(ofHours(1));

        assertThat(acts()).hasSize(3);
        assertThat(details(ACTION_FAILED)).containsOnly("a replacement is stale too: config source-changed");
        assertThat(details(BREAKER_OPENED)).singleElement().asString().contains("leasewatch reset prod/api");
        assertThat(events(FINDING_OPENED)).hasSize(1);

        world.order(RESET, api, null);
        watch(ofHours(1));
        assertThat(acts()).as("a reset is applied once").hasSize(6);

        api.spec.staleAtBirth = false;
        world.order(RESET, api, null);
        watch(ofMinutes(3));
        assertThat(api.current()).isTrue();
    }

    @Test
    void anOpenBreakerLetsARestartThroughForAnotherReasonOnlyOnceThatIsDue() {
        var api = start(service("api").tasks(1).reads(CONFIG, DB).with(spec -> spec.staleAtBirth = true));
        write(CONFIG);
        watch(ofMinutes(4));
        assertThat(heldBy(api)).isEqualTo("breaker");

        api.task(0).restartAgent();
        watch(ofMinutes(5));
        assertThat(acts()).hasSize(3);

        watch(ofMinutes(15));
        assertThat(acts()).hasSize(4);
    }

    @Test
    void forgetsFailedAttemptsOnceSomeoneElseHasFixedTheService() {
        var api = start(service("api").reads(CONFIG).with(spec -> spec.staleAtBirth = true));
        write(CONFIG);
        watch(ofMinutes(10));
        api.spec.staleAtBirth = false;
        api.deploy();
        watch(ofMinutes(3));

        write(CONFIG);
        watch(ofMinutes(3));

        assertThat(api.current()).isTrue();
        assertThat(details(ACTION_TAKEN)).last().asString().startsWith("attempt 1 ");
    }

    @Test
    void judgesEachReplacementOnWhatItHoldsWhenASecretChangesInMidRollout() {
        var other = Secret.kv("other");
        var api = start(service("api").tasks(3).reads(CONFIG, other).labelled("restart=stop"));
        write(CONFIG);
        sweep();
        pass(ofSeconds(15));
        world.vault.write(other);
        world.vault.write(CONFIG);

        watch(ofMinutes(10));

        assertThat(api.current()).isTrue();
        assertThat(acts()).containsExactlyInAnyOrder("STOP api-1", "STOP api-2", "STOP api-3", "STOP api-4");
        assertThat(events(ACTION_FAILED)).isEmpty();
    }

    @Test
    void takesAReplacementWhoseLeaseWasMerelyIssuedAgainForASuccess() {
        var api = start(service("api").tasks(1).reads(DB));
        api.task(0).revoke();
        sweep();
        pass(ofSeconds(40));
        api.task(0).restartAgent();
        pass(ofSeconds(2));

        watch(ofMinutes(3));

        assertThat(events(ACTION_VERIFIED)).hasSize(1);
        assertThat(heldBy(api)).isEqualTo("not-due");
    }

    @ParameterizedTest
    @CsvSource({
        "HALTS, circuit breaker or a deployment alarm stopped the deployment, 1, halted",
        "ROLLS_BACK, was rolled back, 3, canary",
        "OFF, an old task is still running after 30m, 1, halted"
    })
    void keepsTheOldTasksAndTouchesNoSecondServiceWhenANewSecretIsBad(
            Spec.CircuitBreaker ecs, String why, int tries, String rule) {
        var api = start(service("api").reads(CONFIG).with(spec -> spec.circuitBreaker = ecs));
        var web = start(service("web").reads(CONFIG));
        List<EcsTask> old = api.tasks();
        world.vault.writeBad(CONFIG);

        watch(ofMinutes(40));

        assertThat(old).allMatch(EcsTask::serving);
        assertThat(acts()).containsOnly("REDEPLOY api").hasSize(tries);
        assertThat(failedRemedies()).hasSize(tries).allMatch(detail -> detail.contains(why));
        assertThat(heldBy(web)).isEqualTo(rule);
        assertThat(events(FINDING_CLOSED)).isEmpty();
    }

    @Test
    void keepsTheBudgetSlotOfARestartThatTimedOutUntilTheServiceIsSteady() {
        budget(1);
        var api = start(service("api").reads(CONFIG).labelled("restart=stop", "rollout-timeout=5m"));
        var web = start(service("web").reads(OTHER));
        api.spec.boot = ofMinutes(20);
        write(CONFIG);
        sweep();
        write(OTHER);

        watch(ofMinutes(15));
        assertThat(details(ACTION_FAILED)).singleElement().asString().contains("replacements are not all healthy");
        assertThat(heldBy(web)).isEqualTo("budget");

        api.spec.boot = ofSeconds(20);
        watch(ofMinutes(10));
        assertThat(List.of(api, web)).allMatch(EcsService::current);
    }

    @Test
    void verifiesARestartOfAServiceThatIsScaledInMeanwhile() {
        var api = start(service("api").tasks(4).reads(CONFIG).labelled("restart=stop"));
        write(CONFIG);
        sweep();
        api.scale(1);

        watch(ofMinutes(5));

        assertThat(api.current()).isTrue();
        assertThat(events(ACTION_FAILED)).isEmpty();
    }

    @Test
    void forgetsAServiceThatIsDeletedInMidRestartAndFreesItsSlot() {
        budget(1);
        var api = start(service("api").reads(CONFIG).labelled("group=g"));
        var web = start(service("web").reads(CONFIG).labelled("group=g"));
        write(CONFIG);
        sweep();
        api.delete();

        sweep();
        assertThat(acts()).containsExactly("REDEPLOY api", "REDEPLOY web");

        watch(ofMinutes(5));
        assertThat(web.current()).isTrue();
        assertThat(world.table.states).doesNotContainKey(api.spec.id);
        assertThat(world.watchdog.published)
                .filteredOn(event -> api.spec.id.equals(event.service()))
                .extracting(Event::type)
                .containsExactly(FINDING_OPENED, ACTION_TAKEN, FINDING_CLOSED);
    }

    @Test
    void doesNotTakeOneMissingAnswerForTheDeletionOfARestartingService() {
        var api = start(service("api").tasks(1).reads(CONFIG).labelled("restart=stop"));
        write(CONFIG);
        sweep();
        api.task(0).crash("its host fails");
        fail("Fleet.services", Fault.MISSING);

        sweep();
        assertThat(state(api).claim()).isNotNull();

        watch(ofMinutes(31));
        api.scale(0);
        sweep();
        assertThat(state(api).claim()).isNull();
    }
}
