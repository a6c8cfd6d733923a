package io.leasewatch.core.restart;

import static io.leasewatch.core.world.Registry.ECR;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.world.Balancer;
import io.leasewatch.core.world.EcsTask;
import io.leasewatch.core.world.Fault;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A surge that nothing disturbs, and one whose new tasks are no good. */
class SurgeTest extends Surging {
    @Test
    void replacesALoneTaskWhoseTagHasMovedWithOneOfTheSameImage() {
        var api = start(surged().with(spec -> spec.image = ECR + "app:main"));
        String running = world.ecs.registry.push(api.spec.image);
        EcsTask old = begin(api).get(0);

        assertThat(old.isProtected()).isTrue();
        watch(ofMinutes(1));
        assertThat(plan(api).makesCalls()).isTrue();
        assertThat(world.watchdog.last.lookAgain()).containsKey(api.spec.id);
        watch(ofMinutes(2));

        assertReplaced(api, 1);
        assertThat(plan(api).makesCalls()).isFalse();
        assertThat(counts).containsExactly(2, 1);
        assertThat(api.task(0).digest).isEqualTo(running);
        assertThat(events(Event.Type.ACTION_TAKEN)).hasSize(1);
        assertThat(events(Event.Type.ACTION_VERIFIED))
                .singleElement()
                .satisfies(event -> assertThat(event.tasks()).containsExactly(old.arn));
    }

    @ParameterizedTest
    @CsvSource({"4, 200, 8 4", "4, 150, 6 4 6 4", "3, 150, 4 3 4 3 4 3", "4, 175, 7 4 5 4", "51, 200, 101 51 52 51"})
    void staysWithinMaximumPercentInRounds(int tasks, int maximum, String expected) {
        var api = start(surged().tasks(tasks).with(spec -> {
            spec.maximumPercent = maximum;
            spec.draining = ofMinutes(3);
        }));
        begin(api);

        watch(ofMinutes(25));

        assertReplaced(api, tasks);
        assertThat(counts).map(String::valueOf).containsExactly(expected.split(" "));
        assertThat(api.history).hasSize(2 * tasks);
        assertThat(mostRunning).isLessThanOrEqualTo(tasks * maximum / 100);
        assertThat(state(api).restarts().rounds()).hasSize(1);
    }

    @Test
    void retiresOnlyTheStaleTask() {
        var api = start(
                service("api").tasks(3).reads(DB).labelled("restart=surge").with(spec -> spec.healthCheck = false));
        List<EcsTask> old = api.tasks();
        old.get(1).revoke();

        watch(ofMinutes(6));

        assertThat(counts).containsExactly(4, 3);
        assertThat(api.tasks()).contains(old.get(0), old.get(2)).doesNotContain(old.get(1));
    }

    @Test
    void keepsTheOldTasksProtectedForAsLongAsTheNewOnesTakeToStart() {
        var api = start(surged());
        api.spec.boot = ofMinutes(12);
        EcsTask old = begin(api).get(0);

        for (int minute = 0; minute < 11; minute++) {
            watch(ofMinutes(1));
            assertThat(old.protectedUntil).isBetween(now().plusSeconds(170), now().plusSeconds(240));
        }
        assertThat(counts).containsExactly(2);
        watch(ofMinutes(5));

        assertReplaced(api, 1);
    }

    @Test
    void waitsForANewTasksReceiptBeforeItRetiresTheOld() {
        var api = start(surged());
        world.watchdog.receiptDelays = () -> List.of(ofSeconds(100));
        begin(api);

        watch(ofMinutes(1));
        assertThat(counts).containsExactly(2);

        watch(ofMinutes(1));
        assertThat(counts).containsExactly(2, 1);
    }

    @Test
    void keepsNewTasksThatCannotBeCheckedOnceItsTimeIsUp() {
        var api = start(surged().labelled("rollout-timeout=5m"));
        EcsTask old = begin(api).get(0);
        world.vault.seal();

        watch(ofMinutes(4));
        assertThat(counts).containsExactly(2);
        watch(ofMinutes(4));

        assertThat(old.stopped()).isTrue();
        assertLeftAt(api, 1);
        assertThat(failedRemedies())
                .containsExactly("the tasks were replaced, but what the new ones hold is not known");
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 4"})
    void givesALoadBalancerThatCannotBeReadThreeMinutes(boolean readable, int sweeps) {
        var api = start(surged().with(spec -> spec.balancer = new Balancer()));
        if (!readable) {
            fail("Fleet.targets", Fault.ERROR);
        }
        begin(api);

        watch(ofMinutes(sweeps - 1));
        assertThat(counts).containsExactly(2);
        sweep();
        assertThat(counts).containsExactly(2, 1);
    }

    @Test
    void retiresAnOldTaskThatHasFailedMeanwhileAndLeavesTheStaleOneToTheNextRound() {
        var api = start(surged().tasks(2).with(spec -> spec.maximumPercent = 150));
        api.spec.boot = ofMinutes(2);
        List<EcsTask> old = begin(api);
        EcsTask target = old.stream()
                .filter(task -> state(api).claim().goal().targets().contains(task.arn))
                .findFirst()
                .orElseThrow();
        old.stream().filter(task -> task != target).forEach(EcsTask::sicken);

        watch(ofMinutes(3));

        assertThat(api.tasks()).hasSize(2).contains(target).allMatch(EcsTask::serving);
        watch(ofMinutes(8));
        assertThat(api.current()).isTrue();
        assertThat(failedRemedies()).isEmpty();
    }

    @Test
    void undoesASurgeWhoseTasksCannotBePlacedAndGivesUpAfterThree() {
        var api = start(surged().tasks(2).labelled("rollout-timeout=5m"));
        api.capacity = 3;
        List<EcsTask> old = begin(api);

        watch(ofMinutes(4));
        assertThat(counts).containsExactly(4);
        sweep();
        assertThat(counts).containsExactly(4, 2);
        watch(ofMinutes(30));

        assertUndone(api, old);
        assertThat(failedRemedies())
                .hasSize(3)
                .allMatch(why -> why.startsWith("ECS had not placed enough healthy tasks after 5m"));
        assertThat(heldBy(api)).isEqualTo("breaker");
    }

    @ParameterizedTest
    @ValueSource(strings = {"turned unhealthy", "ran another image", "was stale too"})
    void retiresTheNewTasksAndCountsAnAttemptIfOne(String fault) {
        var api = start(surged().tasks(2).with(spec -> {
            spec.image = "app:1.0.0";
            spec.versionConsistency = false;
        }));
        api.spec.staleAtBirth = fault.contains("stale");
        if (fault.contains("image")) {
            world.ecs.registry.push("app:1.0.0");
        }
        List<EcsTask> old = begin(api);
        if (fault.contains("unhealthy")) {
            api.task(3).sicken();
        }

        watch(ofMinutes(1));
        assertThat(api.tasks()).isEqualTo(old);
        world.order(Control.Kind.PAUSE, api, ofHours(1));
        watch(ofMinutes(2));

        assertUndone(api, old);
        assertThat(failedRemedies())
                .singleElement()
                .asString()
                .contains("a new task " + fault, "the new tasks were retired");
        assertThat(attempts(api)).isOne();
    }

    @Test
    void keepsAnUnhealthyOldTaskBeforeOneThatRunsOtherCode() {
        var api = start(surged().with(spec -> {
            spec.image = "app:1.0.0";
            spec.versionConsistency = false;
        }));
        world.ecs.registry.push("app:1.0.0");
        List<EcsTask> old = begin(api);
        old.get(0).sicken();

        sweep();

        assertThat(api.tasks()).isEqualTo(old);
    }

    @Test
    void undoesASurgeWhoseChangeIsHaltedForCrashingItsTasks() {
        var api = start(surged().tasks(2));
        api.spec.boot = ofMinutes(20);
        List<EcsTask> old = begin(api);

        for (int crashes = 0; crashes < 3; crashes++) {
            watch(ofMinutes(1));
            api.task(3).crash("read a bad secret");
            pass(ofSeconds(40));
        }
        watch(ofMinutes(5));

        assertUndone(api, old);
        assertThat(failedRemedies()).singleElement().asString().startsWith("the change was halted");
    }

    @ParameterizedTest
    @CsvSource({"budget, 1, ", "group, 5, group=g"})
    void takesAPlaceInTheBudgetAndItsGroup(String rule, int budget, String label) {
        budget(budget);
        String[] labels = label == null ? new String[0] : new String[] {label};
        var api = start(surged().labelled(labels));
        var web = start(service("web").reads(OTHER).labelled("restart=surge").labelled(labels));
        begin(api);

        write(OTHER);
        sweep();

        assertThat(heldBy(web)).isEqualTo(rule);
        pass(ofMinutes(1));
        sweep();
        assertThat(acts()).as("once the count is lowered").containsExactly("SURGE api", "SURGE web");
        watch(ofMinutes(10));
        assertThat(web.current()).isTrue();
    }

    @Test
    void aChangeSoaksInOneSurgedServiceBeforeTheNextGetsIt() {
        var api = start(surged());
        var web = start(service("web").reads(CONFIG).labelled("restart=surge"));
        begin(api);

        watch(ofMinutes(4));

        assertThat(api.current()).isTrue();
        assertThat(heldBy(web)).isEqualTo("canary");
    }
}
