package io.leasewatch.core.sweep;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.audit.HolderSearch;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.leak.Holders;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.world.AuthRole;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Spec;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the log has of a task can show that it has lost the task's login or its first read. */
class LostEntriesTest extends InAWorld {
    private EcsService withItsFirstReadLost(Secret secret, boolean namesPaths) {
        world.log.subscribe();
        world.log.intake = line -> line.contains("\"read\"") ? "{}" : line;
        var api =
                start(service("api").reads(secret).labelled("change-mode=noop").with(spec -> {
                    spec.receipts = false;
                    spec.namesPaths = namesPaths;
                    spec.agentContainer = true;
                    spec.agent = Spec.Agent.RUNS;
                    spec.authRole = new AuthRole("api", ofMinutes(60), ofMinutes(6000));
                }));
        world.time.pass(ofMinutes(10));
        world.log.intake = line -> line;
        return api;
    }

    private List<Verdict> verdicts(EcsService service) {
        world.time.pass(ofSeconds(400));
        sweep();
        return plan(service).reviewed().judged().tasks().stream()
                .map(JudgedTask::verdict)
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"true, STALE", "false, UNKNOWN"})
    void aLaterVersionDoesNotPassForTheOneThatTheAppLoaded(boolean namesPaths, Verdict verdict) {
        var api = withItsFirstReadLost(CONFIG, namesPaths);
        write(CONFIG);

        assertThat(verdicts(api)).containsOnly(verdict);
    }

    @Test
    void aLaterLeaseDoesNotPassForTheOneThatTheAppLoaded() {
        var api = withItsFirstReadLost(Secret.DB, false);
        api.tasks().forEach(task -> task.restartAgent());

        assertThat(verdicts(api)).containsOnly(Verdict.UNKNOWN);
    }

    @Test
    void aTaskWhoseLoginIsLostIsNotFreshByItsInjectedSecret() {
        world.log.subscribe();
        world.log.intake = line -> line.contains("/login") ? "{}" : line;
        var api = start(knownByTheLog().reads(CONFIG, Secret.injected("key")));

        assertThat(verdicts(api)).containsOnly(Verdict.UNKNOWN);
    }

    @Test
    void aTokenThatWasLetGoIsDueWhenTheLogHasLostItsRenewals() {
        world.vault.tokens = false;
        world.vault.leaseTtl = ofHours(8);
        world.log.subscribe();
        var api = start(service("api")
                .tasks(1)
                .reads(DB)
                .labelled("change-mode=noop")
                .with(spec -> {
                    spec.agent = Spec.Agent.RUNS;
                    spec.namesItsAgent = true;
                    spec.authRole = new AuthRole("api", ofMinutes(20), ofMinutes(6000));
                }));
        world.log.intake = line -> line.contains("renew-self") ? "{}" : line;
        pass(ofMinutes(28));
        api.task(0).restartAgent();

        watch(ofMinutes(5));

        assertThat(atRisk(api)).isTrue();
    }

    @Test
    void aTaskWhoseLoginIsLostMayHoldALeakedSecret() {
        world.log.subscribe();
        world.log.intake = line -> line.contains("/login") ? "{}" : line;
        start(knownByTheLog().reads(CONFIG));
        Instant leak = now();
        write(CONFIG);

        assertThat(holders(leak).possible()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cut", "lost"})
    void aRestartIsHeldForADeletedSecretThatOnlyASiblingIsSeenToRead(String how) {
        world.log.subscribe();
        int[] reads = {0};
        if (how.equals("cut")) {
            world.log.cuts = () -> ++reads[0] == 1;
        } else {
            world.log.intake = line -> line.contains("secret/data") && ++reads[0] == 1 ? "{}" : line;
        }
        var api =
                start(knownByTheLog().reads(CONFIG, Secret.DB).with(spec -> spec.agentContainer = how.equals("lost")));
        world.vault.delete(CONFIG);
        api.tasks().forEach(EcsTask::revoke);

        watch(ofMinutes(3));

        assertThat(acts()).isEmpty();
        assertThat(heldBy(api)).isEqualTo("source-unavailable");
    }

    @Test
    void aLeaseThatWasFetchedAgainPagesNobodyWhileVaultIsBrieflySilent() {
        world.log.subscribe();
        world.vault.leaseTtl = ofHours(8);
        var api = start(knownByTheLog().reads(Secret.DB).with(spec -> {
            spec.agentContainer = true;
            spec.agent = Spec.Agent.RUNS;
        }));
        pass(ofMinutes(10));
        api.task(0).restartAgent();
        pass(ofSeconds(20));
        fail("Reader.ask", Fault.ERROR);

        sweep();

        assertThat(atRisk(api)).isFalse();
    }

    private Spec knownByTheLog() {
        return service("api").labelled("change-mode=restart").with(spec -> {
            spec.receipts = false;
            spec.namesPaths = false;
            spec.authRole = new AuthRole("api", ofMinutes(60), ofMinutes(6000));
        });
    }

    @Test
    void aTokenIsNotCountedOnOnceTheReceiptShowsANewLeaseThatTheLogLacks() {
        world.vault.tokens = false;
        world.vault.leaseTtl = ofHours(8);
        world.log.subscribe();
        var api = start(service("api").tasks(1).reads(DB).with(spec -> {
            spec.agent = Spec.Agent.RUNS;
            spec.namesItsAgent = true;
            spec.authRole = new AuthRole("api", ofMinutes(20), ofMinutes(6000));
        }));
        pass(ofMinutes(20));
        world.log.delays = List::of;
        EcsTask task = api.task(0);
        task.restartAgent();

        watch(ofMinutes(10));

        assertThat(task.stopped()).isTrue();
    }

    @Test
    void aVersionThatOnlyTheLogShowsIsNotDatedByItsReadWhileVaultIsSealed() {
        world.log.subscribe();
        Instant leak = now();
        pass(ofMinutes(1));
        start(knownByTheLog().reads(CONFIG));
        world.vault.seal();

        assertThat(holders(leak).possible()).hasSize(2);
    }

    @Test
    void aServiceStaysInItsGroupWhileItsOnlyTaskIsStarting() {
        world.log.subscribe();
        var api = start(knownByTheLog().tasks(1).reads(CONFIG).labelled("group=kafka"));
        sweep();
        api.task(0).loseHost();
        pass(ofSeconds(25));

        sweep();

        assertThat(state(api).restarts().groups()).containsExactly("kafka");
    }

    @Test
    void anAgentsEarlierTokenIsDueWhenTheLogLacksItsRenewalsAndTheNewRead() {
        world.log.subscribe();
        world.vault.leaseTtl = ofHours(8);
        var api = start(knownByTheLog().tasks(1).reads(DB).with(spec -> {
            spec.agentContainer = true;
            spec.agent = Spec.Agent.RUNS;
        }));
        world.log.intake = line -> line.contains("/login") ? line : "{}";
        pass(ofMinutes(70));
        api.task(0).restartAgent();
        pass(ofSeconds(20));

        sweep();

        assertThat(acts()).containsExactly("REDEPLOY api");
    }

    private HoldersReport holders(Instant before) {
        return new HolderSearch(world.check(), world.ecs, world.vault, List::of)
                .run(
                        new Holders.Query(SecretPath.parse(CONFIG.path()), before),
                        world.watchdog.settings,
                        false,
                        now().plusSeconds(60));
    }

    @Test
    void aStoppedTasksReplacementTriesWhatOnlyItsSiblingIsSeenToLack() {
        world.log.subscribe();
        int[] reads = {0};
        world.log.intake = line -> line.contains("secret/data/config") && ++reads[0] == 1 ? "{}" : line;
        var api = start(knownByTheLog().reads(CONFIG, DB).labelled("restart=stop"));
        api.task(0).revoke();
        write(CONFIG);

        sweep();

        assertThat(acts()).containsExactly("STOP api-1");
        assertThat(state(api).trials()).containsOnlyKeys(CONFIG.path());
    }

    @Test
    void aTaskWhoseOnlyReadWasCutMayHoldALeakedSecret() {
        world.log.subscribe();
        world.log.cuts = () -> true;
        start(knownByTheLog().reads(CONFIG));
        Instant leak = now();
        write(CONFIG);

        assertThat(holders(leak).possible()).hasSize(2);
    }

    @Test
    void aTaskOfWhichTheLogHasOnlyRenewalsIsNotFreshByItsInjectedSecret() {
        world.log.subscribe();
        world.log.intake = line -> line.contains("renew-self") ? line : "{}";
        var api = start(knownByTheLog().reads(CONFIG, Secret.injected("key")));
        pass(ofMinutes(45));

        assertThat(verdicts(api)).containsOnly(Verdict.UNKNOWN);
    }

    @Test
    void aWatchedTaskOfWhichTheLogHasNothingMayHoldALeakedSecret() {
        world.log.subscribe();
        world.log.delays = List::of;
        start(knownByTheLog().reads(CONFIG));
        Instant leak = now();
        write(CONFIG);

        assertThat(holders(leak).possible()).hasSize(2);
    }

    @Test
    void aTaskWithAnAgentOfWhichTheLogHasNothingIsNotFreshByItsInjectedSecret() {
        world.log.subscribe();
        world.log.intake = line -> "{}";
        var api = start(knownByTheLog().reads(CONFIG, Secret.injected("key")).with(spec -> spec.agentContainer = true));

        assertThat(verdicts(api)).containsOnly(Verdict.UNKNOWN);
    }

    @ParameterizedTest
    @CsvSource({"true, UNKNOWN", "false, FRESH"})
    void withNoLogATaskIsFreshByItsInjectedSecretOnlyIfItShowsNoUseOfVault(boolean agent, Verdict verdict) {
        var api = start(knownByTheLog().reads(Secret.injected("key")).with(spec -> spec.agentContainer = agent));

        assertThat(verdicts(api)).containsOnly(verdict);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itsInjectedSecretIsStillReplaced(boolean withALog) {
        if (withALog) {
            world.log.subscribe();
            world.log.intake = line -> "{}";
        }
        Secret key = Secret.injected("key");
        var api = start(knownByTheLog().reads(key).with(spec -> spec.agentContainer = true));
        write(key);
        world.vault.sync(key);

        watch(ofMinutes(15));

        assertThat(api.current()).isTrue();
        assertThat(events(Event.Type.ACTION_VERIFIED)).hasSize(1);
    }
}
