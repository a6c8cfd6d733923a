package io.leasewatch.core.plan;

import static io.leasewatch.core.state.Event.Type.ACTION_FAILED;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.reload.ReloadTarget;
import io.leasewatch.core.reload.Route;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Spec;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which signal or script goes, when, and by which route. */
class ReloadTest extends InAWorld {
    @Test
    void sendsNoSignalUntilTheFileIsRendered() {
        var api = start(signalled(1).reads(CONFIG).with(spec -> spec.agentDelay = ofMinutes(4)));
        Instant written = now();
        write(CONFIG);

        watch(ofMinutes(3));
        assertThat(hold(api))
                .extracting(Hold::by, Hold::until)
                .containsExactly("awaiting-render", written.plus(ofMinutes(6)));

        watch(ofMinutes(5));
        assertThat(acts()).containsExactly("SIGNAL api-1");
        assertThat(api.current()).isTrue();
        assertThat(state(api).findings()).isEmpty();
    }

    @Test
    void restartsOnceForAPairThatTheAgentNeverReadsAgain() {
        var key = Secret.kv1("key");
        var certificate = Secret.kv1("cert");
        var api = start(signalled(2).reads(key, certificate));
        sweep();
        write(key);
        write(certificate);

        watch(ofMinutes(6));
        assertThat(acts()).isEmpty();

        watch(ofMinutes(5));
        assertThat(acts()).containsExactly("REDEPLOY api");
        assertThat(api.current()).isTrue();
    }

    @Test
    void sendsOneSignalForAPairOnceBothFilesAreRendered() {
        var api = start(signalled(1).reads(CONFIG, OTHER));
        write(CONFIG);
        pass(ofMinutes(1));
        write(OTHER);

        sweep();
        assertThat(heldBy(api)).isEqualTo("awaiting-render");

        watch(ofMinutes(5));
        assertThat(acts()).containsExactly("SIGNAL api-1");
        assertThat(state(api).findings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 59})
    void aSecretThatOutpacesTheAgentCannotPutOffAnyTasksSignalForEver(int secondsToTheSweep) {
        var api = start(signalled(2).reads(CONFIG).with(spec -> spec.agentDelay = ofDays(1)));

        for (int minute = 0; minute < 40; minute++) {
            api.tasks().forEach(EcsTask::restartAgent);
            world.vault.write(CONFIG);
            pass(ofSeconds(secondsToTheSweep));
            sweep();
            pass(ofSeconds(60 - secondsToTheSweep));
        }

        assertThat(acts())
                .startsWith("SIGNAL api-1", "SIGNAL api-2", "SIGNAL api-1")
                .hasSizeBetween(4, 6);
        assertThat(events(ACTION_FAILED)).isEmpty();
    }

    @Test
    void signalsALeaseThatReachesItsMaxTtlUnderAHealthyAgent() {
        world.vault.maxTtl = ofMinutes(100);
        var api = start(signalled(2).reads(DB));

        watch(ofMinutes(200));

        assertThat(acts()).containsExactly("SIGNAL api-1", "SIGNAL api-2", "SIGNAL api-1", "SIGNAL api-2");
        assertThat(world.ecs.acts.get(2).at())
                .as("a kind of reload that is trusted")
                .isEqualTo(world.ecs.acts.get(3).at());
        assertThat(api.current()).isTrue();
    }

    @Test
    void reloadsADueLeaseWithoutWaitingForAnotherFile() {
        var api = start(signalled(1)
                .reads(DB, CONFIG)
                .labelled("render-timeout=1h")
                .with(spec -> spec.agentDelay = ofHours(1)));
        api.task(0).restartAgent();
        write(CONFIG);

        watch(ofMinutes(10));
        assertThat(acts()).isEmpty();

        watch(ofMinutes(10));
        assertThat(acts()).containsExactly("SIGNAL api-1");
    }

    @Test
    void restartsWhenTheLoadedLeaseIsDueAndItsOwnFileIsStillBehind() {
        var api = start(signalled(1).reads(DB));
        api.task(0).revoke();

        sweep();

        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void signalsAtOnceAnAppThatReadsVaultItself() {
        var api = start(signalled(1).reads(CONFIG).with(spec -> spec.receipts = false));
        write(CONFIG);

        watch(ofMinutes(10));

        assertThat(acts()).containsExactly("SIGNAL api-1");
        assertThat(api.current()).isTrue();
    }

    @Test
    void aRestartCanWaitToSeeWhetherTheFileChanges() {
        var api = start(service("api").reads(CONFIG).labelled("await-render=true"));
        var deaf = start(
                service("deaf").reads(OTHER).labelled("await-render=true").with(spec -> spec.agentDelay = ofDays(1)));
        write(OTHER);
        write(CONFIG);

        sweep();
        assertThat(List.of(api, deaf)).allMatch(service -> heldBy(service).equals("awaiting-render"));
        watch(ofMinutes(2));
        assertThat(acts()).containsExactly("REDEPLOY api");
        watch(ofMinutes(6));
        assertThat(acts()).containsExactly("REDEPLOY api", "REDEPLOY deaf");
    }

    @Test
    void aRestartOverridesASignal() {
        start(signalled(2).reads(CONFIG, OTHER).labelled("secret.other.change-mode=restart", "restart=stop"));
        write(CONFIG);
        write(OTHER);
        pass(ofMinutes(1));

        watch(ofMinutes(5));

        assertThat(acts()).containsExactly("STOP api-1", "STOP api-2");
    }

    @Test
    void aRestartThatCanWaitDoesNotKeepASignalWaiting() {
        var api = start(signalled(1).reads(CONFIG, TLS).labelled("secret.tls.change-mode=restart"));
        api.task(0).restartAgent();
        write(CONFIG);

        sweep();
        assertThat(heldBy(api)).isEqualTo("awaiting-render");

        watch(ofMinutes(3));
        assertThat(acts()).containsExactly("SIGNAL api-1");
    }

    @Test
    void sendsBothASignalAndAScriptUnderOneClaim() {
        var api = start(
                signalled(1).reads(CONFIG, OTHER).labelled("secret.other.change-mode=script", "change-script=go"));
        write(CONFIG);
        write(OTHER);
        pass(ofMinutes(1));

        sweep();

        assertThat(acts()).containsExactly("SIGNAL api-1", "SCRIPT api-1");
        assertThat(state(api).claim().action()).isEqualTo(Action.SCRIPT);
    }

    @Test
    void runsAScriptOnceWhenTheContainerCanTakeIt() {
        var api = start(service("api").tasks(1).reads(TLS).labelled("change-mode=script", "change-script=reload"));
        api.task(0).takesCommands = false;
        api.task(0).restartAgent();

        watch(ofMinutes(10));
        assertThat(heldBy(api)).isEqualTo("starting");

        api.task(0).takesCommands = true;
        watch(ofMinutes(5));
        assertThat(acts()).containsExactly("SCRIPT api-1");
        assertThat(events(ACTION_FAILED)).isEmpty();
    }

    @Test
    void restartsBeforeTheLeaseEndsWhenTheExecAgentNeverRuns() {
        var api = start(signalled(1).reads(DB));
        EcsTask old = api.task(0);
        old.takesCommands = false;
        sweep();
        assertThat(warnings(api)).singleElement().asString().contains("Exec agent is not running");
        old.restartAgent();

        watch(ofMinutes(10));
        assertThat(heldBy(api)).isEqualTo("starting");
        watch(ofMinutes(10));

        assertThat(acts()).containsExactly("REDEPLOY api");
        assertThat(old.stopped()).isTrue();
    }

    @Test
    void waitsForTheExecAgentNoLongerThanForARenderWhenNothingIsDue() {
        var api = start(signalled(1).reads(CONFIG));
        api.task(0).takesCommands = false;
        write(CONFIG);

        watch(ofMinutes(6));
        assertThat(acts()).isEmpty();
        watch(ofMinutes(2));

        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void keepsAClaimSmallEnoughToStoreWhenManyFilesChangeTogether() {
        Secret[] files = Secret.manyKv(50);
        var receipts = new AtomicInteger();
        world.watchdog.receiptDelays = () -> List.of(ofMillis(receipts.incrementAndGet()));
        var api = start(signalled(9).reads(files));
        Stream.of(files).forEach(world.vault::write);
        pass(ofMinutes(1));

        sweep();
        assertThat(state(api).findings()).hasSize(50);
        watch(ofMinutes(2));

        assertThat(state(api).findings()).hasSize(100);
        assertThat(state(api).claim().calls()).hasSize(4);
        watch(ofMinutes(5));
        assertThat(api.current()).isTrue();
        assertThat(state(api).findings()).isEmpty();
    }

    @Test
    void sendsNothingToATaskWhoseHealthCheckHasNotYetPassed() {
        var api = signalled(1).reads(TLS).with(spec -> spec.boot = ofMinutes(5)).start();
        pass(ofMinutes(1));
        api.task(0).restartAgent();

        watch(ofMinutes(4));
        assertThat(heldBy(api)).isEqualTo("starting");

        watch(ofMinutes(2));
        assertThat(acts()).containsExactly("SIGNAL api-1");
    }

    @ParameterizedTest
    @CsvSource({
        "RUN_COMMAND EXEC, true, true, signal, false, RUN_COMMAND",
        "RUN_COMMAND EXEC, false, true, signal, false, EXEC",
        "EXEC, true, true, signal, false, EXEC",
        "EXEC, false, true, script, true, EXEC",
        "RUN_COMMAND, true, false, signal, true, RUN_COMMAND"
    })
    void choosesARouteForEachTask(String routes, boolean ec2, boolean exec, String mode, boolean pids, Route route) {
        var api = start(routed(routes, ec2, exec, pids).labelled("change-mode=" + mode, "change-script=go"));
        api.task(0).takesCommands = route == Route.EXEC;
        api.task(0).restartAgent();
        pass(ofMinutes(1));

        sweep();

        assertThat(warnings(api)).isEmpty();
        assertThat(state(api).claim().calls().get(0).reload().destination())
                .isEqualTo(new ReloadTarget(
                        route, "prod", "task/api-1", "app", "api-1", ec2 && routes.contains("RUN") ? "i-1" : null));
    }

    @ParameterizedTest
    @CsvSource({
        "RUN_COMMAND, true, false, EnableExec=true",
        "EXEC, false, false, turn on enableExecuteCommand",
        "EXEC, true, true, with pidMode set"
    })
    void saysThatThereIsNoRouteWhileTheTaskIsFreshAndThenOnlyAlerts(
            String routes, boolean exec, boolean pids, String why) {
        var api = start(routed(routes, false, exec, pids).labelled("on-failure=alert"));
        sweep();
        assertThat(warnings(api)).singleElement().asString().contains(why, "only raises an alert");

        api.task(0).restartAgent();
        watch(ofMinutes(2));

        assertThat(heldBy(api)).isEqualTo("no-route");
        assertThat(hold(api).why()).contains(why);
    }

    @Test
    void restartsInsteadWhenThereIsNoRoute() {
        var api = start(routed("EXEC", false, false, false).labelled("when=changed"));
        api.task(0).restartAgent();

        watch(ofMinutes(2));

        assertThat(warnings(api)).singleElement().asString().contains("restarted instead");
        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    @Test
    void doesNotTakeAHostThatCouldNotBeDescribedForOneWithNoRoute() {
        var api = start(routed("RUN_COMMAND", true, false, false).labelled("when=changed"));
        api.task(0).restartAgent();
        fail("Fleet.hosts", Fault.THROTTLED);

        watch(ofMinutes(3));

        assertThat(heldBy(api)).isEqualTo("starting");
        assertThat(acts()).isEmpty();
    }

    @Test
    void trustInOneContentDoesNotCoverTheNext() {
        var api = start(signalled(3).reads(CONFIG).with(spec -> spec.receipts = false));
        write(CONFIG);
        sweep();
        pass(ofMinutes(1));
        write(CONFIG);

        sweep();

        assertThat(state(api).trustedReloads()).hasSize(1);
        assertThat(acts()).hasSize(2);
    }

    @Test
    void trustInOneCommandDoesNotCoverAnother() {
        var api = start(signalled(2).reads(TLS, DB).labelled("secret.db.change-signal=SIGUSR1"));
        api.task(0).restartAgent();
        pass(ofMinutes(1));
        sweep();
        String both = state(api).claim().goal().probe().fingerprint();
        watch(ofMinutes(2));
        api.tasks().forEach(task -> task.render(task.files.get(0)));
        pass(ofMinutes(1));

        sweep();

        assertThat(state(api).claim().goal().probe().fingerprint()).isNotEqualTo(both);
    }

    @Test
    void trustInAContentEndsOnceNothingIsStaleThoughSomethingIsUnknown() {
        var api = start(signalled(1).reads(CONFIG, OTHER));
        write(CONFIG);
        world.vault.delete(OTHER);

        watch(ofMinutes(4));

        assertThat(acts()).hasSize(1);
        assertThat(state(api).trustedReloads()).isEmpty();
    }

    private Spec routed(String routes, boolean ec2, boolean exec, boolean sharesPids) {
        world.watchdog.settings = new Settings(
                List.of(),
                true,
                5,
                Stream.of(routes.split(" ", -1)).map(Route::valueOf).collect(Collectors.toSet()),
                List.of(),
                null);
        return signalled(1).reads(TLS).with(spec -> {
            spec.onEc2 = ec2;
            spec.exec = exec;
            spec.sharesPids = sharesPids;
        });
    }
}
