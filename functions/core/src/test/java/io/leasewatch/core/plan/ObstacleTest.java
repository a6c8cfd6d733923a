package io.leasewatch.core.plan;

import static io.leasewatch.core.state.Control.Kind.EXPEDITE;
import static io.leasewatch.core.state.Control.Kind.PAUSE;
import static io.leasewatch.core.state.Event.Type.ACTION_HELD;
import static io.leasewatch.core.state.Event.Type.FINDING_OPENED;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Spec;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The holds that no deadline lifts, and the operator's orders. */
class ObstacleTest extends InAWorld {
    @Test
    void sendsARenderedFilesSignalButRestartsNothingWhileVaultIsSealed() {
        var api = start(service("api").reads(CONFIG));
        start(service("web").tasks(1).reads(CONFIG).labelled("change-mode=signal"));
        write(CONFIG);
        pass(ofMinutes(1));
        world.vault.seal();

        watch(ofMinutes(5));

        assertThat(acts()).containsExactly("SIGNAL web-1");
        assertThat(heldBy(api)).isEqualTo("source-unavailable");
        assertThat(details(FINDING_OPENED)).contains("secret/config: Vault is sealed");
    }

    @Test
    void leavesADeadLeaseRunningWhileAnotherOfItsSecretsIsDeleted() {
        var api = start(service("api").reads(DB, CONFIG));
        api.task(0).revoke();
        world.vault.delete(CONFIG);

        watch(ofMinutes(5));

        assertThat(acts()).isEmpty();
        assertThat(details(ACTION_HELD)).singleElement().asString().contains("secret/config is deleted");
        assertThat(atRisk(api)).isTrue();
    }

    @Test
    void takesASiblingsWordForTheSourcesOfATaskWithNoReceipt() {
        var key = Secret.injected("key");
        var api = start(service("api")
                .tasks(1)
                .reads(CONFIG, key)
                .labelled("restart=stop")
                .with(spec -> spec.namesPaths = false));
        world.watchdog.receiptDelays = List::of;
        api.scale(2);
        pass(ofMinutes(2));
        world.vault.delete(CONFIG);
        write(key);
        world.vault.sync(key);

        watch(ofMinutes(3));

        assertThat(plan(api).decisions().values())
                .extracting(decision -> decision.hold().by())
                .containsExactly("source-unavailable", "source-unavailable");
    }

    @Test
    void doesNotTellAnAppThatReadsVaultItselfToReloadWhileOneOfItsSecretsIsDeleted() {
        var api = start(service("api")
                .reads(CONFIG, OTHER)
                .labelled("change-mode=signal")
                .with(spec -> spec.receipts = false));
        write(CONFIG);
        world.vault.delete(OTHER);

        sweep();

        assertThat(heldBy(api)).isEqualTo("source-unavailable");
    }

    @Test
    void sendsNoSignalWhileTheServicesTagsCannotBeRead() {
        var api = start(service("api").reads(TLS).labelled("change-mode=signal"));
        api.task(0).restartAgent();
        pass(ofMinutes(1));
        fail("Fleet.services", Fault.ERROR);

        sweep();

        assertThat(heldBy(api)).isEqualTo("source-unavailable");
    }

    @Test
    void waitsForSomeoneElsesDeploymentAndThenFindsNothingToDo() {
        var api = start(service("api").reads(CONFIG).with(spec -> spec.boot = ofMinutes(3)));
        write(CONFIG);
        api.deploy();

        sweep();
        assertThat(heldBy(api)).isEqualTo("deploying");

        watch(ofMinutes(10));
        assertThat(acts()).isEmpty();
    }

    @Test
    void reloadsDuringADeploymentOnlyOnceTheCredentialIsDue() {
        var api = start(service("api").tasks(1).reads(DB).labelled("change-mode=signal"));
        api.spec.boot = ofHours(2);
        api.deploy();
        api.task(0).restartAgent();

        watch(ofMinutes(10));
        assertThat(heldBy(api)).isEqualTo("deploying");

        watch(ofMinutes(10));
        assertThat(acts()).containsExactly("SIGNAL api-1");
    }

    @Test
    void stopsNoTaskThatAHaltedDeploymentWouldNotReplace() {
        var api = start(service("api").reads(CONFIG).labelled("restart=stop"));
        api.spec.circuitBreaker = Spec.CircuitBreaker.HALTS;
        world.vault.writeBad(CONFIG);
        api.deploy();
        pass(ofMinutes(5));

        sweep();

        assertThat(hold(api).why()).contains("would start no new task");
    }

    @ParameterizedTest
    @CsvSource({"'', 1", ":8, 0"})
    void redeploysAfterAHaltedDeploymentOnlyIfThatWasOfTheRunningRevision(String revision, int redeploys) {
        var api = start(service("api").reads(CONFIG));
        api.spec.circuitBreaker = Spec.CircuitBreaker.HALTS;
        api.revision = revision;
        world.vault.writeBad(CONFIG);
        api.deploy();
        pass(ofMinutes(5));

        sweep();

        assertThat(acts()).hasSize(redeploys);
    }

    @Test
    void doesNothingAndSaysNothingForAServiceThatIsBeingDeleted() {
        var api = start(service("api").reads(DB).labelled("change-mode=signal"));
        api.task(0).revoke();
        api.task(0).restartAgent();
        api.delete();

        watch(ofMinutes(2));

        assertThat(hold(api).why()).isEqualTo("the service is being deleted");
        assertThat(acts()).isEmpty();
        assertThat(world.watchdog.published).isEmpty();
    }

    @Test
    void stopsTheSiblingsOfAProtectedTaskAndNotTheTask() {
        var api = start(service("api").reads(CONFIG).labelled("restart=stop"));
        api.task(0).scaleInProtected = true;
        write(CONFIG);

        watch(ofMinutes(5));

        assertThat(acts()).containsExactly("STOP api-2");
        assertThat(heldBy(api)).isEqualTo("protected");
    }

    @Test
    void redeploysDespiteAProtectedSiblingOnlyWhenTimeIsUp() {
        var api = start(service("api").reads(CONFIG, DB));
        api.task(0).scaleInProtected = true;
        write(CONFIG);
        sweep();
        assertThat(acts()).isEmpty();

        api.task(1).revoke();
        sweep();

        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void takesEveryTaskForProtectedWhenEcsWillNotSay() {
        var api = start(service("api").reads(CONFIG));
        write(CONFIG);
        fail("Fleet.protectedTasks", Fault.THROTTLED);

        sweep();

        assertThat(heldBy(api)).isEqualTo("protected");
    }

    @ParameterizedTest
    @CsvSource({
        "standalone, unsupported, nothing replaces a standalone task",
        "no room, unsupported, no room to stop or start a task"
    })
    void holdsARedeployThatCannotWorkAndSaysSoWhileTheServiceIsFresh(String kind, String rule, String why) {
        var api = start(awkward(kind));
        sweep();
        assertThat(warnings(api)).singleElement().asString().contains(why);

        write(CONFIG);
        watch(ofMinutes(3));

        assertThat(acts()).isEmpty();
        assertThat(heldBy(api)).isEqualTo(rule);
    }

    @ParameterizedTest
    @CsvSource({"CodeDeploy, stop", "standalone, stop", "latest, stop", "latest, redeploy"})
    void anExplicitChoiceOfRestartLiftsThatHold(String kind, String how) {
        var api = start(awkward(kind).labelled("restart=" + how));
        List<EcsTask> old = api.tasks();
        write(CONFIG);

        sweep();
        assertThat(warnings(api)).allMatch(warning -> warning.contains("ends a standalone task"));
        watch(ofMinutes(5));

        assertThat(old).allMatch(EcsTask::stopped);
    }

    @Test
    void refusesASignalForASecretInTheEnvironment() {
        var api = start(service("api").reads(CONFIG).labelled("change-mode=signal", "secret.config.env=true"));
        write(CONFIG);

        watch(ofMinutes(10));

        assertThat(acts()).isEmpty();
        assertThat(plan(api).decisions().values()).extracting(Decision::action).containsOnly(Action.NONE);
        assertThat(hold(api).advice()).contains("held in the environment");
    }

    @Test
    void restartsForAnInjectedSecretOnlyOnceItsCopyHasBeenSynced() {
        var key = Secret.injected("key");
        var api = start(service("api").reads(key, TLS));
        api.task(0).restartAgent();
        write(key);

        watch(ofMinutes(10));
        assertThat(heldBy(api)).isEqualTo("awaiting-sync");
        assertThat(acts()).isEmpty();

        world.vault.sync(key);
        watch(ofMinutes(3));
        assertThat(api.current()).isTrue();
    }

    @Test
    void aCopyThatIsNotYetSyncedDoesNotEndTheWaitOnAnEqualWrite() {
        var key = Secret.injected("key");
        var api = start(service("api").reads(key, CONFIG).with(spec -> {
            spec.agent = Spec.Agent.RUNS;
            spec.namesItsAgent = true;
            spec.agentDelay = ofMinutes(4);
        }));
        world.vault.rewrite(CONFIG, true);
        write(key);

        watch(ofMinutes(10));
        assertThat(acts()).isEmpty();

        world.vault.sync(key);
        watch(ofMinutes(3));
        assertThat(api.current()).isTrue();
    }

    @Test
    void doesNotCallANewTaskFreshWhileItsInjectedCopyIsBehindVault() {
        var key = Secret.injected("key");
        var api = start(service("api").reads(key));
        write(key);
        api.deploy();
        pass(ofMinutes(5));

        watch(ofMinutes(2));
        assertThat(details(FINDING_OPENED)).singleElement().asString().contains("check Vault's secrets sync");
        assertThat(acts()).isEmpty();

        world.vault.sync(key);
        watch(ofMinutes(5));
        assertThat(api.current()).isTrue();
        assertThat(state(api).findings()).isEmpty();
    }

    @Test
    void doesNotWaitForASyncWhenAnotherSecretIsDue() {
        var key = Secret.injected("key");
        world.vault.certificateLife = ofHours(1);
        var api = start(service("api").tasks(1).reads(key, TLS));
        pass(ofMinutes(20));
        api.task(0).restartAgent();
        write(key);

        watch(ofMinutes(26));

        assertThat(acts()).hasSize(1);
    }

    @Test
    void onlyReportsInObserveModeAndFlagsAnHourOfThatAsARisk() {
        world.watchdog.settings = new Settings(List.of(), false, 5, Set.of(), List.of(), null);
        var api = start(service("api").reads(CONFIG));
        write(CONFIG);

        watch(ofMinutes(60));
        assertThat(hold(api).advice()).contains("Mode=enforce");
        assertThat(atRisk(api)).isFalse();

        sweep();
        assertThat(atRisk(api)).isTrue();
        assertThat(acts()).isEmpty();
    }

    @Test
    void flagsNoRiskWhileARemedyIsUnderWayAndTheCredentialAlive() {
        world.vault.certificateLife = ofHours(1);
        var api = start(service("api").reads(TLS));
        api.spec.boot = ofMinutes(25);
        pass(ofMinutes(46));

        sweep();
        assertThat(atRisk(api)).isFalse();
        watch(ofMinutes(5));
        assertThat(atRisk(api)).isFalse();
        watch(ofMinutes(10));
        assertThat(atRisk(api)).isTrue();
    }

    @Test
    void leavesANoopSecretAloneAndFlagsItWhenItIsDue() {
        var api = start(service("api").reads(DB).labelled("change-mode=noop").with(spec -> spec.codeDeploy = true));
        sweep();
        assertThat(atRisk(api)).isFalse();
        assertThat(warnings(api)).isEmpty();
        api.task(0).revoke();

        sweep();

        assertThat(acts()).isEmpty();
        assertThat(atRisk(api)).isTrue();
    }

    @Test
    void aPauseHoldsOneServiceEvenPastItsDeadlineUntilItRunsOut() {
        var api = start(service("api").reads(DB));
        var web = start(service("web").reads(DB));
        world.order(PAUSE, api, ofMinutes(10));
        Stream.of(api, web).forEach(service -> service.task(0).revoke());

        sweep();
        assertThat(hold(api))
                .isEqualTo(new Hold(
                        "paused",
                        now().plus(ofMinutes(10)),
                        "paused by ada: a drill",
                        "leasewatch resume prod/api --reason WHY",
                        SafetyRule.Kind.BLOCKED,
                        null));
        watch(ofMinutes(10));
        assertThat(acts()).containsExactly("REDEPLOY web");

        sweep();
        assertThat(acts()).contains("REDEPLOY api");
    }

    @Test
    void resumingEndsAPauseOfEverything() {
        var api = start(service("api").reads(CONFIG));
        world.order(PAUSE, null, ofHours(1));
        write(CONFIG);
        sweep();
        assertThat(hold(api).advice()).isEqualTo("leasewatch resume --reason WHY");

        world.table.controls.clear();
        sweep();

        assertThat(acts()).hasSize(1);
    }

    @Test
    void expediteLiftsTheBudgetAndTheVetoesThatYieldAndNoOthers() {
        budget(1);
        start(service("a").reads(CONFIG).labelled("group=g"));
        start(service("b").reads(CONFIG).labelled("window=20:00-21:00"));
        start(service("c").reads(TLS)).task(0).restartAgent();
        start(service("d").reads(CONFIG).labelled("change-mode=signal"));
        var grouped = start(service("e").reads(CONFIG).labelled("group=g"));
        var paused = start(service("f").reads(CONFIG));
        world.order(PAUSE, paused, ofHours(1));
        world.order(EXPEDITE, null, ofHours(1));
        world.vault.write(CONFIG);

        sweep();

        assertThat(acts()).containsExactlyInAnyOrder("REDEPLOY a", "REDEPLOY b", "REDEPLOY c", "REDEPLOY d");
        assertThat(heldBy(grouped)).isEqualTo("group");
        assertThat(heldBy(paused)).isEqualTo("paused");
    }

    private Spec awkward(String kind) {
        return service(kind.equals("standalone") ? "family:api" : "api")
                .reads(CONFIG)
                .with(spec -> {
                    spec.codeDeploy = kind.equals("CodeDeploy");
                    spec.maximumPercent = kind.equals("no room") ? 100 : 200;
                    spec.image = kind.equals("latest") ? "app:latest" : spec.image;
                });
    }
}
