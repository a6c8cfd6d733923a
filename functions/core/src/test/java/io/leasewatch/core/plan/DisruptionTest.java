package io.leasewatch.core.plan;

import static io.leasewatch.core.state.Event.Type.ACTION_HELD;
import static io.leasewatch.core.state.Event.Type.ACTION_VERIFIED;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.state.Restarts;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.world.Act;
import io.leasewatch.core.world.EcsService;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import io.leasewatch.core.world.InAWorld;
import io.leasewatch.core.world.Secret;
import io.leasewatch.core.world.Spec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How much may be down at once: the floor, groups and the budget. */
class DisruptionTest extends InAWorld {
    @Test
    void neverHasTwoSlowReplicasDownTogether() {
        var api = start(service("api").reads(CONFIG).labelled("restart=stop").with(spec -> spec.boot = ofMinutes(10)));
        write(CONFIG);

        assertThat(fewestServing(ofMinutes(25), api)).isEqualTo(1);
        assertThat(api.current()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"1, 5", "2, 4", "50%, 3"})
    void stopsAsManyAtOnceAsMaxUnavailableAllows(String allowed, int fewest) {
        var api = start(service("api").tasks(6).reads(CONFIG).labelled("restart=stop", "max-unavailable=" + allowed));
        write(CONFIG);

        assertThat(fewestServing(ofMinutes(8), api)).isEqualTo(fewest);
        assertThat(api.current()).isTrue();
    }

    @Test
    void holdsAStopWhileASiblingIsUnhealthyOrMissing() {
        var api = start(service("api").tasks(3).reads(DB).labelled("restart=stop", "when=changed"));
        api.task(1).restartAgent();
        pass(ofMinutes(1));
        fail("Fleet.tasks", Fault.MISSING);
        sweep();
        assertThat(heldBy(api)).isEqualTo("health-floor");

        mend();
        api.task(0).sicken();
        sweep();
        assertThat(hold(api).why()).contains("2 of 3 must stay so");
        assertThat(acts()).isEmpty();
    }

    @Test
    void replacesOnlyTheDaemonTaskWhoseFileWasRewritten() {
        var consul = Secret.consul("peers");
        var agent = start(service("agent").tasks(3).reads(consul).with(DisruptionTest::daemon));
        world.vault.write(consul);
        agent.task(1).restartAgent();

        assertThat(fewestServing(ofMinutes(5), agent)).isEqualTo(2);
        assertThat(acts()).containsExactly("STOP agent-2");
    }

    @Test
    void redeploysADaemonThatKeepsItsOwnFloor() {
        start(service("agent").reads(CONFIG).with(DisruptionTest::daemon).with(spec -> spec.minimumPercent = 50));
        write(CONFIG);

        sweep();

        assertThat(acts()).containsExactly("REDEPLOY agent");
    }

    @Test
    void holdsARedeployThatWouldStopEveryTaskAndSaysSoBeforehand() {
        var agent = start(
                service("agent").reads(CONFIG).labelled("restart=redeploy").with(DisruptionTest::daemon));
        var lone = start(service("lone")
                .tasks(1)
                .reads(CONFIG)
                .labelled("restart=redeploy")
                .with(spec -> spec.minimumPercent = 0));
        sweep();
        assertThat(warnings(agent)).singleElement().asString().contains("minimumHealthyPercent is 0");
        assertThat(warnings(lone)).isEmpty();

        write(CONFIG);
        watch(ofMinutes(3));

        assertThat(heldBy(agent)).isEqualTo("health-floor");
        assertThat(acts()).containsExactly("REDEPLOY lone");
    }

    @ParameterizedTest
    @ValueSource(strings = {"stop", "redeploy"})
    void replacesEverythingAtOnceWhenAllIsUnhealthyAfterAMassRevocation(String how) {
        budget(1);
        var api = start(service("api").tasks(3).reads(DB).labelled("restart=" + how, "group=g"));
        var web = start(service("web").tasks(3).reads(DB).labelled("restart=" + how, "group=g"));
        Stream.of(api, web).forEach(service -> service.tasks().forEach(EcsTask::revoke));

        watch(ofMinutes(1));

        assertThat(List.of(api, web)).allMatch(EcsService::current);
    }

    @Test
    void waitsForTheReplacementOfAnUnhealthyTaskBeforeCallingItFixed() {
        var api = start(service("api").reads(DB).labelled("restart=stop").with(spec -> spec.boot = ofMinutes(5)));
        api.task(0).revoke();

        watch(ofMinutes(5));
        assertThat(events(ACTION_VERIFIED)).isEmpty();

        watch(ofMinutes(2));
        assertThat(events(ACTION_VERIFIED)).hasSize(1);
    }

    @Test
    void stopsAtMostTwentyTasksUnderOneClaim() {
        var api = start(service("api").tasks(25).reads(DB).labelled("restart=stop"));
        api.tasks().forEach(EcsTask::revoke);

        sweep();

        assertThat(acts()).hasSize(20);
        assertThat(heldBy(api)).isEqualTo("in-progress");
    }

    @Test
    void neverHasTwoBrokersOfAGroupDownTogether() {
        EcsService[] brokers = Stream.of("a", "b", "c")
                .map(name ->
                        start(service(name).tasks(1).reads(Secret.kv(name)).labelled("restart=stop", "group=kafka")))
                .toArray(EcsService[]::new);
        Stream.of(brokers).forEach(broker -> write(broker.spec.secrets.get(0)));

        assertThat(fewestServing(ofMinutes(6), brokers)).isEqualTo(2);
        assertThat(brokers).allMatch(EcsService::current);
    }

    @Test
    void holdsAGroupWhoseOtherMemberIsDownForItsOwnReasons() {
        var a = start(service("a").tasks(1).reads(CONFIG).labelled("group=kafka"));
        var b = start(service("b").tasks(1).reads(OTHER).labelled("group=kafka"));
        var outsider = start(service("outsider").reads(CONFIG).labelled("group=other"));
        sweep();
        write(CONFIG);
        b.task(0).crash("its host fails");

        sweep();

        assertThat(hold(a).why()).isEqualTo("until prod/b, of the same group, is steady");
        assertThat(acts()).containsExactly("REDEPLOY " + outsider);
    }

    @Test
    void takesTheNearestDeadlineFirstAndShowsTheRestAsHeld() {
        List<EcsService> services = new ArrayList<>();
        world.vault.certificateLife = ofHours(1);
        for (int i = 200; i > 0; i--) {
            services.add(service("s" + i).tasks(1).reads(TLS).start());
            pass(ofSeconds(1));
        }
        pass(ofMinutes(46));

        sweep();

        assertThat(world.ecs.acts).extracting(Act::service).isEqualTo(services.subList(0, 5));
        assertThat(services.subList(5, 200)).allMatch(service -> heldBy(service).equals("budget"));
        assertThat(events(ACTION_HELD)).hasSize(195);
    }

    @Test
    void givesAFreeSlotToTheServiceThatHasWaitedLongest() {
        budget(1);
        for (String name : List.of("z", "y", "x")) {
            start(service(name).reads(Secret.kv(name))).spec.boot = ofMinutes(3);
        }
        for (String name : List.of("z", "y", "x")) {
            write(Secret.kv(name));
            sweep();
        }

        watch(ofMinutes(10));

        assertThat(acts()).containsExactly("REDEPLOY z", "REDEPLOY y", "REDEPLOY x");
    }

    @Test
    void spendsNoBudgetOnASignal() {
        budget(1);
        start(service("api").tasks(1).reads(CONFIG).labelled("change-mode=signal", "group=g"));
        start(service("web").reads(OTHER).labelled("group=g"));
        write(CONFIG);
        write(OTHER);
        pass(ofMinutes(1));

        sweep();

        assertThat(acts()).containsExactly("SIGNAL api-1", "REDEPLOY web");
    }

    @ParameterizedTest
    @CsvSource({"seen, false", "partly seen, true", "empty, true"})
    void leavesAGroupOnlyWhenAllItsTasksAreSeenWithoutTheLabel(String how, boolean stays) {
        var api = start(service("api").tasks(how.equals("empty") ? 0 : 2).reads(CONFIG));
        remember(state(api).withRestarts(Restarts.NONE.withGroups(Set.of("g"))));
        fail("Fleet.tasks", how.equals("partly seen") ? Fault.MISSING : Fault.NONE);

        sweep();

        assertThat(state(api).restarts().groups().contains("g")).isEqualTo(stays);
    }

    @Test
    void countsAServiceThatWasNotLookedAtAndWaitsForAFullSweepToFindAGroup() {
        budget(1);
        var api = start(service("api").reads(CONFIG));
        var web = start(service("web").reads(OTHER));
        var grouped = start(service("grouped").reads(OTHER).labelled("group=g"));
        write(CONFIG);
        write(OTHER);
        wake(api);

        assertThat(Stream.of(web, grouped)
                        .map(each -> wake(each).check().plans().get(0)))
                .extracting(plan ->
                        plan.decisions().values().iterator().next().hold().by())
                .containsExactly("budget", "group");
    }

    @ParameterizedTest
    @CsvSource({"1, other, budget", "5, kafka, group"})
    void takesAServiceWhoseStateCannotBeReadToBeRestartingUntilItIsAtRest(int most, String group, String rule) {
        budget(most);
        var a = start(service("a").reads(CONFIG).labelled("group=" + group));
        var b = start(service("b").reads(OTHER).labelled("group=kafka"));
        sweep();
        makeUnreadable(b);
        write(CONFIG);
        b.deploy();

        wake(a);
        sweep();

        assertThat(acts()).isEmpty();
        assertThat(heldBy(a)).isEqualTo(rule);

        pass(ofMinutes(1));
        sweep();
        assertThat(acts()).containsExactly("REDEPLOY a");
    }

    @Test
    void letsAnotherGroupPastAServiceWhoseStateCannotBeRead() {
        var a = start(service("a").reads(CONFIG).labelled("group=other"));
        makeUnreadable(start(service("b").reads(OTHER).labelled("group=kafka")));
        write(CONFIG);

        sweep();

        assertThat(acts()).containsExactly("REDEPLOY " + a);
    }

    private void makeUnreadable(EcsService service) {
        world.table.states.put(
                service.spec.id, new Store.Stored(ServiceState.empty(service.spec.id), "r", "it has a newer format"));
    }

    @Test
    void stopsAnUnhealthyTaskAndAHealthyOneOnlyAsFarAsTheFloorAllows() {
        var api = start(service("api").tasks(4).reads(CONFIG).labelled("restart=stop", "max-unavailable=2"));
        api.task(0).sicken();
        write(CONFIG);

        sweep();

        assertThat(acts()).containsExactly("STOP api-1", "STOP api-2");
        assertThat(state(api).disrupted()).isTrue();
    }

    @Test
    void stopsTheTaskWithTheNearestDeadlineFirst() {
        var api = start(service("api").reads(DB, CONFIG).labelled("restart=stop"));
        api.task(1).restartAgent();
        write(CONFIG);

        sweep();

        assertThat(acts()).containsExactly("STOP api-2");
    }

    private static void daemon(Spec spec) {
        spec.daemon = true;
        spec.minimumPercent = 0;
        spec.maximumPercent = 100;
    }

    private int fewestServing(Duration length, EcsService... services) {
        int fewest = Integer.MAX_VALUE;
        for (long minute = 0; minute < length.toMinutes(); minute++) {
            sweep();
            fewest = Math.min(
                    fewest, Stream.of(services).mapToInt(EcsService::serving).sum());
            pass(ofMinutes(1));
        }
        return fewest;
    }
}
