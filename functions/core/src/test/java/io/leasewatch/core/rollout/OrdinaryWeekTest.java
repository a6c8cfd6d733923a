package io.leasewatch.core.rollout;

import static io.leasewatch.core.state.Control.Kind.PAUSE;
import static io.leasewatch.core.state.Control.Kind.RESET;
import static io.leasewatch.core.state.Event.Type.AT_RISK;
import static io.leasewatch.core.state.Event.Type.AT_RISK_ENDED;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.text.Words;
import io.leasewatch.core.world.AuthRole;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Spec;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A secret is blamed only for what it did, and one cause makes one page. */
class OrdinaryWeekTest extends InAWorld {
    private List<EcsService> fleet(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> start(service("s" + (char) ('a' + i)).reads(CONFIG)))
                .toList();
    }

    private List<String> pages() {
        return world.watchdog.published.stream()
                .filter(event -> event.type() == AT_RISK || event.type() == AT_RISK_ENDED)
                .map(event -> Words.of(event.type()) + " " + event.service().name())
                .toList();
    }

    private void makeSick(EcsService service, String how) {
        switch (how) {
            case "one task" -> service.task(0).sicken();
            case "every task" -> service.spec.chronicallySick = true;
            default -> service.spec.crashesAfter = ofSeconds(100);
        }
        service.tasks().forEach(EcsTask::ail);
        pass(ofMinutes(10));
    }

    private void flake(EcsService service) {
        service.task(0).sicken();
        watch(ofMinutes(1));
        service.task(0).recover();
    }

    @Test
    void aSoundServiceIsTheCanaryThoughASickOneIsFirstInLine() {
        List<EcsService> all = fleet(3);
        makeSick(all.get(0), "one task");
        write(CONFIG);

        sweep();
        assertThat(acts()).containsExactly("REDEPLOY sb");

        watch(ofMinutes(10));
        assertThat(all).allMatch(EcsService::current);
    }

    @ParameterizedTest
    @ValueSource(strings = {"one task", "every task", "crashes"})
    void aServiceThatWasSickAndWentFirstNeitherHaltsAGoodChangeNorKeepsItsSlot(String how) {
        budget(1);
        List<EcsService> all = fleet(4);
        makeSick(all.get(0), how);
        write(CONFIG);

        wake(all.get(0));
        assertThat(acts()).containsExactly("REDEPLOY sa");
        watch(ofMinutes(55));

        assertThat(all.subList(1, 4)).allMatch(EcsService::current);
        assertThat(pages()).isEmpty();
    }

    @Test
    void servicesThatAreAllDownStillTakeAChangeOneAtATime() {
        fleet(3).forEach(service -> makeSick(service, "every task"));
        write(CONFIG);

        watch(ofMinutes(20));

        assertThat(acts()).containsExactly("REDEPLOY sa");
    }

    @Test
    void aServiceThatOneVersionHarmedHaltsTheNextIfThatIsBadToo() {
        var harmed = fleet(1).get(0);
        for (int version = 2; version <= 3; version++) {
            world.lateFailures.write(CONFIG, ofSeconds(75), false);
            pass(ofSeconds(11));
            watch(ofMinutes(6));
        }

        assertThat(acts()).containsExactly("REDEPLOY sa", "REDEPLOY sa");
        assertThat(warnings(harmed)).anyMatch(warning -> warning.startsWith("prod/sa took version 3"));
        assertThat(pages()).last().isEqualTo("at-risk sa");
    }

    @Test
    void maintenanceAndStopsByAPersonHaltNothing() {
        List<EcsService> all = fleet(3);
        write(CONFIG);
        watch(ofMinutes(2));
        for (int i = 0; i < 5; i++) {
            all.get(0).task(0).replace("Fargate retires it");
            watch(ofMinutes(1));
        }

        watch(ofMinutes(8));

        assertThat(all).allMatch(EcsService::current);
        assertThat(pages()).isEmpty();
    }

    @Test
    void tasksThatCannotStartWhileVaultIsSealedHaltNothing() {
        List<EcsService> all = fleet(3);
        write(CONFIG);
        sweep();
        world.vault.seal();
        watch(ofMinutes(6));

        world.vault.unseal();
        watch(ofMinutes(10));

        assertThat(all).allMatch(EcsService::current);
        assertThat(pages()).isEmpty();
    }

    @Test
    void aCanaryThatWaitsHalfwayForASickServiceOfItsGroupHandsOverItsPlace() {
        var canary = start(service("a").tasks(3).reads(CONFIG).labelled("restart=stop", "group=g"));
        var peer = start(service("b").reads(OTHER).labelled("group=g"));
        List<EcsService> others = fleet(3);
        sweep();
        write(CONFIG);
        sweep();
        makeSick(peer, "every task");

        watch(ofMinutes(35));

        assertThat(heldBy(canary)).isEqualTo("group");
        assertThat(others).allMatch(EcsService::current);
    }

    @Test
    void aFlakyCanaryMakesOnePageAndTheSpreadGoesOnByItself() {
        List<EcsService> all = fleet(21);
        write(CONFIG);
        watch(ofMinutes(2));
        flake(all.get(0));
        assertThat(heldBy(all.get(20))).isEqualTo("halted");

        watch(ofMinutes(25));
        all.get(0).deploy();
        watch(ofMinutes(5));

        assertThat(all).allMatch(EcsService::current);
        assertThat(pages()).containsExactly("at-risk sa", "at-risk-ended sa");
    }

    @Test
    void harmThatComesBackStaysHaltedUnderOnePageUntilAReset() {
        List<EcsService> all = fleet(9);
        write(CONFIG);
        watch(ofMinutes(2));
        flake(all.get(0));
        watch(ofMinutes(4));
        flake(all.get(0));

        watch(ofHours(2));
        all.get(0).deploy();
        watch(ofHours(1));

        assertThat(heldBy(all.get(8))).isEqualTo("halted");
        assertThat(pages()).containsExactly("at-risk sa", "at-risk-ended sa", "at-risk sa");
        assertThat(metric("AtRiskTasks")).isEqualTo(2);

        world.order(RESET, all.get(0), null);
        watch(ofMinutes(20));

        assertThat(all).allMatch(EcsService::current);
        assertThat(pages())
                .as("those that waited for hours are not paged as they move")
                .hasSize(4)
                .last()
                .isEqualTo("at-risk-ended sa");
    }

    @Test
    void aFinalHaltEndsWhenItsOwnerDeploysALaterVersion() {
        var api = fleet(1).get(0);
        write(CONFIG);
        watch(ofMinutes(2));
        flake(api);
        watch(ofMinutes(4));
        flake(api);
        world.order(PAUSE, api, ofHours(1));
        write(CONFIG);
        sweep();

        api.deploy();
        watch(ofMinutes(15));

        assertThat(pages()).hasSize(4).last().isEqualTo("at-risk-ended sa");
    }

    @Test
    void replacementsThatHaveNotYetMetTheHarmDoNotEndAHalt() {
        List<EcsService> all = fleet(9);
        world.lateFailures.write(CONFIG, ofMinutes(4), false);
        pass(ofSeconds(11));
        for (int minute = 0; minute < 30; minute++) {
            watch(ofMinutes(1));
            all.stream()
                    .flatMap(service -> service.tasks().stream())
                    .filter(task -> task.failures.stream().anyMatch(now().minusSeconds(60)::isAfter))
                    .forEach(task -> task.crash("fails its checks"));
        }

        assertThat(acts()).hasSize(3);
    }

    @Test
    void aWaitingServiceIsPagedOnlyAtItsOwnActByTime() {
        world.vault.maxTtl = ofHours(3);
        fleet(1);
        start(service("web").reads(CONFIG, DB));
        world.lateFailures.write(CONFIG, ofSeconds(75), false);
        pass(ofSeconds(11));

        watch(ofMinutes(160));
        assertThat(pages()).containsExactly("at-risk sa");

        watch(ofMinutes(10));
        assertThat(pages()).containsExactly("at-risk sa", "at-risk web");
        assertThat(events(AT_RISK))
                .allMatch(page -> page.subject().escalation().fix().equals("leasewatch reset prod/sa --reason WHY"));
    }

    @Test
    void thePageOfAHarmedServiceOutlastsItWhileItsHaltHoldsAnother() {
        List<EcsService> all = fleet(3);
        world.lateFailures.write(CONFIG, ofSeconds(75), false);
        pass(ofSeconds(11));
        watch(ofMinutes(5));

        all.get(0).delete();
        watch(ofHours(2));
        assertThat(pages()).containsExactly("at-risk sa");

        write(CONFIG);
        watch(ofMinutes(10));
        assertThat(pages()).containsExactly("at-risk sa", "at-risk-ended sa");
        assertThat(metric("AtRiskTasks")).isZero();
    }

    @Test
    void aCanaryThatCannotProveAChangeMakesOnePage() {
        List<EcsService> all = fleet(6);
        all.get(0).spec.staleAtBirth = true;
        write(CONFIG);

        watch(ofHours(3));

        assertThat(heldBy(all.get(5))).isEqualTo("canary");
        assertThat(pages()).containsExactly("at-risk sa");
    }

    @Test
    void servicesThatWaitForOneCauseThatHasNoPageMakeOnePage() {
        List<EcsService> all = fleet(6);
        write(CONFIG);
        sweep();
        all.get(0).spec.boot = ofDays(1);

        watch(ofHours(3));

        assertThat(heldBy(all.get(5))).isEqualTo("canary");
        assertThat(pages()).hasSize(1);
        assertThat(metric("AtRiskTasks")).isPositive();
    }

    @Test
    void aHaltDoesNotKeepAServiceFromItsRescueWhenItsOnlyLiveTaskRunsTheVersionWell() {
        var canary = fleet(1).get(0);
        var web = start(service("web").tasks(10).reads(CONFIG, DB));
        write(CONFIG);
        watch(ofMinutes(2));
        canary.task(0).sicken();
        List<EcsTask> old = web.tasks();
        old.get(0).replace("Fargate retires it");
        watch(ofMinutes(2));
        old.subList(1, 9).forEach(EcsTask::revoke);
        sweep();
        assertThat(heldBy(web)).as("one live task lacks the version").isEqualTo("halted");

        old.get(9).revoke();
        sweep();

        assertThat(acts()).containsExactly("REDEPLOY sa", "REDEPLOY web");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHaltedVersionDoesNotArriveByAReloadWhileVaultCannotBeAsked(boolean halted) {
        var canary = fleet(1).get(0);
        var api = start(service("z").tasks(1).reads(CONFIG).labelled("change-mode=signal"));
        world.order(PAUSE, api, ofMinutes(12));
        write(CONFIG);
        watch(ofMinutes(5));
        world.watchdog.receiptDelays = () -> List.of(canary.tasks().size() > 2 ? ofSeconds(1) : ofHours(1));
        write(CONFIG);
        watch(ofMinutes(2));
        if (halted) {
            canary.task(0).sicken();
        }
        watch(ofMinutes(4));

        fail("Reader.ask", Fault.ERROR);
        watch(ofMinutes(3));

        assertThat(api.task(0).files.get(0).rendered.number).isEqualTo(3);
        assertThat(api.task(0).files.get(0).loaded.number).isEqualTo(halted ? 1 : 3);
    }

    @Test
    void aCrashingServiceWhoseDeploymentHaltedDoesNotKeepALaterVersionFromTheFleet() {
        List<EcsService> all = fleet(2);
        all.get(0).spec.circuitBreaker = Spec.CircuitBreaker.HALTS;
        makeSick(all.get(0), "crashes");
        world.vault.writeBad(CONFIG);
        pass(ofSeconds(11));
        wake(all.get(0));
        watch(ofMinutes(10));
        write(CONFIG);

        watch(ofMinutes(40));

        assertThat(all.get(1).current()).isTrue();
    }

    @Test
    void aRescueThatFailedGivesNoPlaceInAFullBudget() {
        budget(1);
        var rescued = start(service("api").tasks(3).reads(DB).labelled("rollout-timeout=5m"));
        var web = start(service("web").reads(CONFIG));
        rescued.spec.boot = ofMinutes(7);
        web.spec.boot = ofMinutes(20);
        rescued.tasks().forEach(EcsTask::revoke);
        pass(ofMinutes(2));
        sweep();
        write(CONFIG);
        sweep();
        assertThat(acts()).containsExactly("REDEPLOY api", "REDEPLOY web");
        pass(ofMinutes(8));
        rescued.task(0).revoke();
        pass(ofMinutes(2));

        sweep();

        assertThat(heldBy(rescued)).isEqualTo("budget");
    }

    @Test
    void aCanaryThatIsAlwaysRestartingForItsLeasesHandsOverItsPlace() {
        var busy = start(service("api")
                .tasks(4)
                .reads(CONFIG, DB)
                .labelled("restart=stop")
                .with(spec -> {
                    spec.agent = Spec.Agent.RUNS_ONCE;
                    spec.namesItsAgent = true;
                    spec.authRole = new AuthRole("api", ofMinutes(60), ofMinutes(6000));
                }));
        var other = start(service("web").reads(CONFIG));
        busy.spec.boot = ofMinutes(8);
        write(CONFIG);
        wake(busy);
        watch(ofMinutes(30));
        assertThat(heldBy(other)).isEqualTo("canary");

        watch(ofMinutes(90));

        assertThat(other.current()).isTrue();
    }
}
