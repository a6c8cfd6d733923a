package io.leasewatch.core.rollout;

import static io.leasewatch.core.state.Control.Kind.EXPEDITE;
import static io.leasewatch.core.state.Control.Kind.PAUSE;
import static io.leasewatch.core.state.Control.Kind.RESET;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.ReplaceRequest;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Spec;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A change that harms a service goes no further. */
class HaltTest extends InAWorld {
    private List<EcsService> fleet(int count, String... labels) {
        return IntStream.range(0, count)
                .mapToObj(
                        i -> start(service("s" + (char) ('a' + i)).reads(CONFIG).labelled(labels)))
                .toList();
    }

    private void writeSickening(Duration after) {
        world.lateFailures.write(CONFIG, after, false);
        pass(ofSeconds(11));
    }

    @ParameterizedTest
    @ValueSource(strings = {"restart=redeploy", "restart=stop", "change-mode=signal on-failure=alert"})
    void aSecretThatFailsJustAfterTheFirstHealthCheckStopsAtTheFirstOfTwentyServices(String labels) {
        List<EcsService> all = fleet(20, labels.split(" "));
        writeSickening(ofSeconds(75));

        watch(ofMinutes(4));
        assertThat(metric("AtRiskTasks")).isEqualTo(2);
        watch(ofMinutes(30));

        assertThat(world.ecs.acts).extracting(Act::service).containsOnly(all.get(0));
        assertThat(heldBy(all.get(19))).isEqualTo("halted");
        assertThat(hold(all.get(19)).why())
                .matches("prod/sa took version 2 of secret/config, and . of its 2 tasks turned unhealthy");
        assertThat(hold(all.get(19)).advice()).contains("leasewatch reset prod/sa --reason WHY");
        assertThat(details(Event.Type.ACTION_FAILED))
                .filteredOn(detail -> detail.startsWith("prod/sa took version 2 of secret/config"))
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"restart=redeploy, false", "restart=redeploy, true", "restart=stop, false", "restart=stop, true"})
    void aToolThatPushesTheHarmfulValueAgainDoesNotEndTheHalt(String label, boolean exits) {
        List<EcsService> all = besideAgents(label);
        world.lateFailures.write(CONFIG, ofSeconds(75), exits);
        watch(ofMinutes(15));
        assertThat(heldBy(all.get(3))).isEqualTo("halted");

        for (int push = 0; push < 3; push++) {
            world.vault.rewrite(CONFIG, true);
            pass(ofSeconds(11));
            wake(all.get(1));
            watch(ofMinutes(15));
        }

        assertThat(world.ecs.acts).extracting(Act::service).containsOnly(all.get(0));
        assertThat(heldBy(all.get(3))).isEqualTo("halted");
    }

    @ParameterizedTest
    @CsvSource({"restart=redeploy, false", "restart=redeploy, true", "restart=stop, false", "restart=stop, true"})
    void aGoodVersionAfterSuchAPushReachesEveryService(String label, boolean exits) {
        List<EcsService> all = besideAgents(label);
        world.lateFailures.write(CONFIG, ofSeconds(75), exits);
        watch(ofMinutes(15));
        world.vault.rewrite(CONFIG, true);
        watch(ofMinutes(10));

        write(CONFIG);
        watch(ofMinutes(60));

        assertThat(all).allMatch(EcsService::current);
    }

    private List<EcsService> besideAgents(String label) {
        return IntStream.range(0, 4)
                .mapToObj(i -> start(service("s" + (char) ('a' + i))
                        .tasks(6)
                        .reads(CONFIG)
                        .labelled(label)
                        .with(spec -> spec.agentContainer = true)))
                .toList();
    }

    @Test
    void tasksThatKeepStoppingHaltItAlsoIfOneIsDrainingAtEachSweep() {
        List<EcsService> all = besideAgents("restart=stop");
        world.lateFailures.write(CONFIG, ofSeconds(75), true);

        watch(ofMinutes(10));

        assertThat(plan(all.get(0)).reviewed().judged().observed().complete()).isFalse();
        assertThat(hold(all.get(3)).why()).endsWith("its tasks keep stopping");
    }

    @Test
    void theHaltNamesEveryChangeThatTheServiceTookTogether() {
        var api = start(service("api").reads(CONFIG, OTHER));
        world.vault.write(OTHER);
        writeSickening(ofSeconds(75));

        watch(ofMinutes(5));

        String took = api.spec.id + " took version 2 of secret/config and version 2 of secret/other, and ";
        assertThat(details(Event.Type.ACTION_FAILED)).anyMatch(detail -> detail.startsWith(took));
        assertThat(details(Event.Type.AT_RISK)).anyMatch(detail -> detail.startsWith(took));
    }

    @Test
    void aSignalForOneFileIsHeldWhileItWouldAlsoLoadAHaltedOne() {
        fleet(1);
        var api = start(service("z").tasks(1).reads(CONFIG, OTHER).labelled("change-mode=signal"));
        writeSickening(ofSeconds(75));
        watch(ofMinutes(10));
        world.table.replaceRequests.add(
                new ReplaceRequest(CONFIG.path(), now(), now().plus(ofHours(1)), false, "ada", "a leak", null));

        write(OTHER);
        watch(ofMinutes(10));

        assertThat(world.ecs.acts).extracting(Act::service).doesNotContain(api);
        assertThat(heldBy(api)).isEqualTo("halted");
    }

    @Test
    void aFailureAfterTheSoakHaltsTheWavesThatHaveNotBegun() {
        List<EcsService> all = fleet(10);
        writeSickening(ofMinutes(4));

        watch(ofMinutes(30));

        assertThat(acts()).containsExactly("REDEPLOY sa", "REDEPLOY sb", "REDEPLOY sc");
        assertThat(heldBy(all.get(3))).isEqualTo("halted");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void tasksThatKeepStoppingHaltIt(int tasks) {
        var first = start(service("first").tasks(tasks).reads(CONFIG));
        List<EcsService> others = fleet(3);
        world.lateFailures.write(CONFIG, ofSeconds(100), true);
        pass(ofSeconds(11));

        watch(ofMinutes(10));

        assertThat(world.ecs.acts).extracting(Act::service).containsOnly(first);
        assertThat(hold(others.get(0)).why())
                .isEqualTo("prod/first took version 2 of secret/config, and its tasks keep stopping");
        assertThat(atRisk(first)).isTrue();
    }

    @ParameterizedTest
    @EnumSource(names = {"HALTS", "ROLLS_BACK"})
    void aDeploymentThatEcsGivesUpOnHaltsIt(Spec.CircuitBreaker breaker) {
        List<EcsService> all = fleet(2);
        all.get(0).spec.circuitBreaker = breaker;
        world.vault.writeBad(CONFIG);
        pass(ofSeconds(11));
        sweep();
        pass(ofSeconds(5));

        watch(ofMinutes(3));

        assertThat(acts()).containsExactly("REDEPLOY sa");
        assertThat(hold(all.get(1)).why()).endsWith("its deployment failed");
    }

    @Test
    void theOnlyServiceThatReadsASecretRaisesTheAlarmUntilANewVersionHasFixedIt() {
        var api = fleet(1).get(0);
        writeSickening(ofMinutes(10));
        watch(ofMinutes(11));
        assertThat(metric("AtRiskTasks")).isZero();

        sweep();
        assertThat(metric("AtRiskTasks")).isEqualTo(2);
        assertThat(warnings(api)).anyMatch(warning -> warning.startsWith("prod/sa took version 2"));

        write(CONFIG);
        watch(ofMinutes(2));
        assertThat(metric("AtRiskTasks")).isZero();
    }

    @Test
    void troubleHoursLaterHaltsAChangeThatOthersStillLackButRaisesNoAlarmOtherwise() {
        List<EcsService> all = fleet(2);
        world.order(PAUSE, all.get(1), ofHours(3));
        writeSickening(ofHours(2));
        watch(ofMinutes(5));
        pass(ofHours(3));

        sweep();

        assertThat(heldBy(all.get(1))).isEqualTo("halted");
        assertThat(atRisk(all.get(0))).isFalse();
    }

    @Test
    void aNewerVersionGoesAtOnceToEveryServiceThatTheLastOneBrokeAndThenSpreads() {
        List<EcsService> all = fleet(5);
        writeSickening(ofMinutes(4));
        watch(ofMinutes(10));
        world.ecs.acts.clear();

        write(CONFIG);
        sweep();
        assertThat(acts()).contains("REDEPLOY sa", "REDEPLOY sb", "REDEPLOY sc").doesNotContain("REDEPLOY se");
        watch(ofMinutes(8));

        assertThat(all).allMatch(EcsService::current);
        assertThat(metric("AtRiskTasks")).isZero();
    }

    @Test
    void aResetStartsAgainFromOneService() {
        List<EcsService> all = fleet(7);
        write(CONFIG);
        watch(ofMinutes(5));
        all.get(0).task(0).sicken();
        watch(ofMinutes(5));
        assertThat(acts()).hasSize(3);

        world.order(RESET, all.get(0), null);
        sweep();
        assertThat(acts()).hasSize(4);
        watch(ofMinutes(10));

        assertThat(all.subList(1, 7)).allMatch(EcsService::current);
        assertThat(metric("AtRiskTasks")).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void deletingOrEmptyingTheBrokenServiceDoesNotLetTheChangeGoOn(boolean delete) {
        List<EcsService> all = fleet(2);
        writeSickening(ofSeconds(75));
        watch(ofMinutes(3));
        if (delete) {
            all.get(0).delete();
        } else {
            all.get(0).scale(0);
        }

        watch(ofMinutes(10));
        assertThat(heldBy(all.get(1))).isEqualTo("halted");
        world.order(RESET, all.get(0), null);
        sweep();

        assertThat(acts()).containsExactly("REDEPLOY sa", "REDEPLOY sb");
    }

    @Test
    void aHaltKeepsWorkingTasksThoughASiblingIsDeadAndYieldsOnceAllAre() {
        fleet(1);
        var web = start(service("web").reads(CONFIG, DB));
        writeSickening(ofSeconds(75));
        watch(ofMinutes(3));

        web.task(0).revoke();
        sweep();
        assertThat(heldBy(web)).isEqualTo("halted");
        web.task(1).revoke();
        sweep();

        assertThat(acts()).containsExactly("REDEPLOY sa", "REDEPLOY web");
    }

    @Test
    void aHaltYieldsToExpedite() {
        List<EcsService> all = fleet(2);
        writeSickening(ofSeconds(75));
        watch(ofMinutes(3));

        world.order(EXPEDITE, all.get(1), ofHours(1));
        sweep();

        assertThat(acts()).containsExactly("REDEPLOY sa", "REDEPLOY sb");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a revoked lease",
                "deployments",
                "scale-ins",
                "lost hosts",
                "one crash of all",
                "one of twenty unhealthy"
            })
    void whatHasAnotherCauseHaltsNothing(String cause) {
        var first =
                start(service("first").tasks(cause.contains("twenty") ? 20 : 5).reads(CONFIG, DB));
        var second = start(service("second").reads(CONFIG));
        world.order(PAUSE, second, ofMinutes(14));
        write(CONFIG);
        watch(ofMinutes(4));

        for (int round = 0; round < 3; round++) {
            switch (cause) {
                case "a revoked lease" -> first.task(0).revoke();
                case "deployments" -> first.deploy();
                case "scale-ins" -> first.scale(4 - round);
                case "lost hosts" -> first.task(0).loseHost();
                case "one crash of all" ->
                    first.tasks().stream().limit(round == 0 ? 5 : 0).forEach(task -> task.crash("its host fails"));
                default -> first.task(0).sicken();
            }
            watch(ofMinutes(2));
        }
        watch(ofMinutes(7));

        assertThat(second.current()).isTrue();
    }

    @Test
    void aTaskThatWasUnhealthyBeforeItsSignalHaltsNothing() {
        var api = start(signalled(2).reads(CONFIG));
        api.task(0).sicken();
        write(CONFIG);

        watch(ofMinutes(10));

        assertThat(api.tasks()).allMatch(EcsTask::current);
        assertThat(metric("AtRiskTasks")).isZero();
    }
}
