package io.leasewatch.core.sweep;

import static io.leasewatch.core.state.Control.Kind.PAUSE;
import static io.leasewatch.core.state.Event.Type.ACTION_FAILED;
import static io.leasewatch.core.state.Event.Type.ACTION_TAKEN;
import static io.leasewatch.core.state.Event.Type.ACTION_VERIFIED;
import static io.leasewatch.core.state.Event.Type.FINDING_CLOSED;
import static io.leasewatch.core.state.Event.Type.FINDING_OPENED;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Spec;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SweepTest extends InAWorld {
    @Test
    void doesNothingWhileAnotherSweepHoldsTheLock() {
        start(service("api").reads(CONFIG));
        write(CONFIG);
        world.table.lock("another", now(), now().plusSeconds(30));

        assertThat(world.watchdog.sweep().orElseThrow().status()).isEqualTo(SweepResult.Status.LOCKED);
        assertThat(acts()).isEmpty();

        pass(ofSeconds(30));
        sweep();
        assertThat(acts()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"deployment", "scale-in", "crash", "deletion"})
    void looksAgainJustBeforeTheCall(String change) {
        var api = start(service("api").tasks(3).reads(CONFIG).labelled("restart=stop"));
        write(CONFIG);
        world.faults = call -> {
            if (!call.equals("Fleet.protectedTasks")) {
                return Fault.NONE;
            }
            api.spec.boot = ofMinutes(5);
            switch (change) {
                case "deployment" -> api.deploy();
                case "scale-in" -> api.scale(2);
                case "crash" ->
                    world.time.after(ofSeconds(12), () -> api.task(2).crash("its host fails"));
                default -> api.delete();
            }
            return Fault.STALL;
        };

        sweep();

        assertThat(acts()).isEmpty();
    }

    @Test
    void stillTellsOfAFindingWhenThatLastLookFails() {
        start(service("api").reads(CONFIG));
        write(CONFIG);
        int[] looks = {0};
        world.faults = call -> call.equals("Fleet.services") && ++looks[0] == 2 ? Fault.THROTTLED : Fault.NONE;

        sweep();

        assertThat(acts()).isEmpty();
        assertThat(events(FINDING_OPENED)).hasSize(1);
        assertThat(world.watchdog.last.errors()).containsExactly("prod/api: Fleet.services failed");
    }

    @Test
    void makesNoCallWithoutItsClaimAndGoesOnToTheNextService() {
        start(service("api").reads(CONFIG));
        start(service("web").reads(OTHER));
        write(CONFIG);
        write(OTHER);
        int[] saves = {0};
        world.faults = call -> call.equals("Store.save") && ++saves[0] == 1 ? Fault.ERROR : Fault.NONE;

        sweep();

        assertThat(acts()).containsExactly("REDEPLOY web");
    }

    @Test
    void stopsCleanlyNearItsTimeoutAndStarvesNoCluster() {
        List<EcsService> services = Stream.of("a", "b", "c", "d", "e")
                .map(cluster -> start(service(cluster + "/" + cluster).reads(Secret.kv(cluster))))
                .toList();
        services.forEach(service -> write(service.spec.secrets.get(0)));
        world.watchdog.timeout = ofSeconds(40);
        world.delays.of = (call, arguments) -> ofSeconds(call.equals("Fleet.taskPage") ? 5 : 0);

        for (int i = 0; i < 3; i++) {
            Instant start = now();
            assertThat(world.watchdog.sweep()).as("it was not killed").isPresent();
            assertThat(now()).isBefore(start.plus(world.watchdog.timeout));
            assertThat(world.watchdog.last.check().gaps())
                    .anyMatch(gap -> gap.detail().contains("time ran out"));
        }

        assertThat(world.ecs.acts).extracting(Act::service).containsExactlyInAnyOrderElementsOf(services);
    }

    @Test
    void aClusterThatTakesAllTheTimeDoesNotAlwaysGoFirst() {
        world.watchdog.timeout = ofSeconds(40);
        start(service("a/api").reads(CONFIG));
        start(service("b/web").reads(OTHER));
        write(OTHER);
        fail("Fleet.taskPage", Fault.STALL);
        sweep();
        int[] lists = {0};
        world.faults = call -> call.equals("Fleet.taskPage") && ++lists[0] == 2 ? Fault.STALL : Fault.NONE;

        sweep();

        assertThat(acts()).containsExactly("REDEPLOY web");
    }

    @Test
    void makesNoCallWhoseOutcomeItWouldHaveNoTimeToRecord() {
        world.watchdog.timeout = ofSeconds(33);
        var api = start(service("api").reads(CONFIG));
        write(CONFIG);
        int[] saves = {0};
        world.faults = call -> call.equals("Store.save") && ++saves[0] == 1 ? Fault.STALL : Fault.NONE;

        sweep();
        assertThat(acts()).isEmpty();

        watch(ofMinutes(2));
        assertThat(api.current()).isTrue();
    }

    @Test
    void leavesAnExecScriptToTheNextSweepIfItCouldBeCutOff() {
        var api = start(scripted("90s"));
        write(CONFIG);
        pass(ofMinutes(1));
        fail("Fleet.taskPage", Fault.STALL);
        sweep();
        assertThat(acts()).isEmpty();
        mend();

        watch(ofMinutes(2));

        assertThat(acts()).containsExactly("SCRIPT " + api.task(0));
        assertThat(events(ACTION_FAILED)).isEmpty();
    }

    @Test
    void saysSoWhenNoSweepCouldWaitForAnExecScript() {
        start(scripted("5m"));
        write(CONFIG);

        watch(ofMinutes(4));

        assertThat(details(ACTION_FAILED)).singleElement().asString().contains("can't wait 5m", "raise SweepTimeout");
        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void sendsALongScriptByRunCommand() {
        start(scripted("5m").with(spec -> spec.onEc2 = true));
        write(CONFIG);

        watch(ofMinutes(4));

        assertThat(acts()).containsExactly("SCRIPT api-1");
    }

    private Spec scripted(String timeout) {
        return service("api")
                .tasks(1)
                .reads(CONFIG)
                .labelled("change-mode=script", "change-script=go", "script-timeout=" + timeout);
    }

    @ParameterizedTest
    @CsvSource({
        "Fleet.taskPage, THROTTLED",
        "Fleet.taskPage, MISSING",
        "Fleet.tasks, THROTTLED",
        "Fleet.tasks, MISSING",
        "Fleet.definition, ERROR",
        "Fleet.roleId, ERROR",
        "Receipts.receiptStatuses, THROTTLED",
        "Reader.ask, ERROR",
        "Reader.vaultIdentity, ERROR"
    })
    void neverTakesWhatItCouldNotReadForFreshOrGone(String call, Fault fault) {
        var api = start(service("api").reads(DB));
        world.order(PAUSE, api, ofHours(1));
        api.task(0).revoke();
        sweep();
        fail(call, fault);

        watch(ofMinutes(2));

        assertThat(events(FINDING_CLOSED)).isEmpty();
        assertThat(world.watchdog.last.check().tasks())
                .noneMatch(task -> task.task().arn().equals("task/api-1") && task.verdict() == Verdict.FRESH);
    }

    @Test
    void saysSoWhenAListingSkipsATask() {
        start(service("api").reads(DB));
        fail("Fleet.taskPage", Fault.MISSING);

        sweep();

        assertThat(world.watchdog.last.check().gaps())
                .extracting(Gap::detail)
                .containsExactly("ECS counts 2 running tasks in api, and listed 1");
    }

    @Test
    void goesOnWatchingWhileResultsOfCommandsCannotBeFetched() {
        var api = start(signalled(6).reads(TLS).with(spec -> spec.onEc2 = true));
        var web = start(service("web").reads(DB));
        api.tasks().forEach(EcsTask::restartAgent);
        pass(ofMinutes(1));
        watch(ofMinutes(3));
        assertThat(state(api).claim().calls()).hasSize(5);
        fail("ReloadSender.collect", Fault.STALL);
        web.task(0).revoke();

        sweep();

        assertThat(acts()).endsWith("REDEPLOY web");
    }

    @Test
    void asksAboutProtectionOnlyForARestartThatCouldGoAndNearestDeadlineFirst() {
        var calm = start(service("a-calm").reads(TLS));
        start(service("b-changed").reads(CONFIG));
        var dead = start(service("c-dead").reads(DB));
        calm.task(0).restartAgent();
        write(CONFIG);
        dead.task(0).revoke();
        world.watchdog.timeout = ofSeconds(35);
        fail("Fleet.protectedTasks", Fault.STALL);

        sweep();

        assertThat(acts()).containsExactly("REDEPLOY c-dead");
    }

    @Test
    void leavesAloneAServiceWhoseStateCannotBeRead() {
        var api = start(service("api").reads(CONFIG));
        var unreadable = new Store.Stored(ServiceState.empty(api.spec.id), "r", "its state has a newer format");
        world.table.states.put(api.spec.id, unreadable);
        write(CONFIG);

        sweep();

        assertThat(acts()).isEmpty();
        assertThat(world.table.states).containsValue(unreadable);
        assertThat(world.watchdog.last.check().gaps())
                .containsExactly(new Gap("prod", "api: its state has a newer format"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void believesNoOtherVaultUntilAnOperatorSaysSo(boolean namesItself) {
        start(service("api").reads(DB));
        sweep();
        world.vault.identity = "another";
        fail("Reader.vaultIdentity", namesItself ? Fault.NONE : Fault.ERROR);

        watch(ofMinutes(5));
        assertThat(acts()).isEmpty();
        assertThat(details(FINDING_OPENED))
                .singleElement()
                .asString()
                .contains(namesItself ? "reset --vault" : "did not say");

        mend();
        world.order(Control.Kind.RESET_VAULT, null, null);
        sweep();
        assertThat(acts()).hasSize(1);
        assertThat(world.table.memory().knownVault(world.table.controls)).isEqualTo("another");
    }

    @Test
    void freesTheSlotAndTheGroupOfAServiceWhoseClusterIsDeleted() {
        budget(1);
        var api = start(service("a/api").reads(CONFIG).labelled("group=g"));
        var web = start(service("b/web").reads(CONFIG).labelled("group=g"));
        write(CONFIG);
        sweep();
        world.ecs.deletedClusters.add("a");

        watch(ofMinutes(29));
        assertThat(acts()).containsExactly("REDEPLOY api");

        watch(ofMinutes(5));
        assertThat(web.current()).isTrue();
        assertThat(world.table.states).doesNotContainKey(api.spec.id);
    }

    @Test
    void aCommandLinesSweepOfOneClusterForgetsNothingOfTheOthers() {
        var api = start(service("a/api").reads(DB));
        start(service("b/web").reads(DB));
        sweep();
        world.watchdog.deployed = false;
        world.watchdog.settings = new Settings(List.of("b"), true, 5, Set.of(), List.of(), null);

        sweep();

        assertThat(world.table.states).containsKey(api.spec.id);
        assertThat(world.table.memory().deployed().clusters()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"EventPublisher.publish, ERROR", "EventStore.keep, ERROR", "EventPublisher.publish, CRASH_BEFORE"})
    void publishesLaterWhatCouldNotBePublished(String call, Fault fault) {
        start(service("api").reads(CONFIG).with(spec -> spec.receipts = false));
        write(CONFIG);
        fail(call, fault);
        watch(ofMinutes(2));
        assertThat(world.watchdog.published).isEmpty();
        mend();

        watch(ofMinutes(5));

        assertThat(world.watchdog.published)
                .extracting(Event::type)
                .containsExactly(FINDING_OPENED, ACTION_TAKEN, ACTION_VERIFIED, FINDING_CLOSED);
        assertThat(world.table.history).containsExactlyElementsOf(world.watchdog.published);
    }

    @Test
    void actsOnNoChangeWhoseSightingCouldNotBeStored() {
        var key = Secret.kv1("key");
        start(service("api").reads(key));
        sweep();
        write(key);
        fail("Store.keepChangeRecord", Fault.ERROR);

        watch(ofMinutes(3));
        assertThat(acts()).isEmpty();

        mend();
        watch(ofMinutes(5));
        assertThat(acts()).hasSize(1);
    }

    @Test
    void whatANewerReleaseStoredIsReportedAndStopsNoRemedy() {
        var api = start(service("api").reads(DB));
        world.table.damaged.add("the control drain is not known");
        api.task(0).revoke();

        sweep();

        assertThat(acts()).containsExactly("REDEPLOY api");
        assertThat(world.watchdog.last.check().gaps())
                .extracting(Gap::detail)
                .containsExactly("the control drain is not known");
    }

    @Test
    void aServiceWithAReceiptAndNoTagIsJudgedAndNeverActedOn() {
        var api = start(service("api").reads(DB).with(spec -> spec.labelsItsSecrets = false));
        api.task(0).revoke();

        watch(ofMinutes(20));
        assertThat(events(Event.Type.FINDING_OPENED))
                .extracting(event -> event.subject().reason())
                .containsExactly(Reason.LEASE_GONE);
        assertThat(events(Event.Type.AT_RISK)).isEmpty();
        assertThat(acts()).isEmpty();

        api.tags.put("leasewatch.change-mode", "restart");
        watch(ofMinutes(2));
        assertThat(acts()).hasSize(1);
    }
}
