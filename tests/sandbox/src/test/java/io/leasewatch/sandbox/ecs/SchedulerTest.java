package io.leasewatch.sandbox.ecs;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulerTest {
    private final Ecs ecs = Sandbox.shared().ecs();
    private final Cluster cluster = ecs.cluster("scheduler-" + UUID.randomUUID());
    private final ServiceSpec spec = cluster.service("api", ecs.register("""
            {"family": "scheduled", "containerDefinitions": [{"name": "app", "image": "api:1"}]}""")).bare();

    @AfterEach
    void stopTasks() {
        cluster.clear();
    }

    @ParameterizedTest
    @CsvSource({"4, 100, 200, 4", "4, 100, 125, 4", "4, 50, 100, 2", "3, 50, 100, 2", "1, 0, 100, 0"})
    void rollsWithinItsPercentages(int count, int minimum, int maximum, int lowest) {
        Service service = spec.count(count)
                .percents(minimum, maximum)
                .startsIn(Duration.ofMillis(60))
                .start();
        List<Task> old = service.tasks();

        service.redeploy();
        service.awaitSteady();

        assertThat(service.tasks()).hasSize(count).doesNotContainAnyElementsOf(old);
        assertThat(service.allTasks()).hasSize(2 * count);
        assertThat(service.lowestHealthy()).isEqualTo(lowest);
    }

    @Test
    void cannotMoveWhenFloorAndCeilingMeet() {
        Service service = spec.percents(50, 150).start();

        service.redeploy();
        passes(service);

        assertThat(service.allTasks()).singleElement().matches(Task::isRunning);
        assertThat(service.rolloutState()).isEqualTo("IN_PROGRESS");
    }

    @Test
    void replacesAStoppedTaskOnlyAfterItHasGone() {
        Service service = spec.count(2).start();

        service.tasks().get(0).stop();
        service.awaitSteady();

        assertThat(service.allTasks()).hasSize(3);
        assertThat(service.lowestHealthy()).isOne();
    }

    @Test
    void aProtectedTaskHoldsTheDeploymentOpen() {
        Service service = spec.count(2).start();
        Task guarded = service.tasks().get(0);
        guarded.protect(Duration.ofHours(1));

        service.redeploy();
        passes(service);
        assertThat(guarded.isRunning()).isTrue();
        assertThat(service.rolloutState()).isEqualTo("IN_PROGRESS");

        guarded.protect(Duration.ZERO);
        assertThat(service.awaitSteady().tasks()).doesNotContain(guarded);
    }

    @Test
    void theBreakerRollsBackAndKeepsTheOldTasks() {
        Service service = spec.count(2).circuitBreaker(true).start();
        List<Task> old = service.tasks();

        service.crashNewTasks(true);
        service.redeploy();

        assertThat(service.awaitSteady().tasks()).isEqualTo(old);
        assertThat(service.allTasks()).hasSize(2 + 3);
    }

    @Test
    void aFailedDeploymentLaunchesNoMore() {
        Service service = spec.circuitBreaker(false).start();
        service.crashNewTasks(true);
        service.redeploy();
        Wait.until("the breaker", () -> service.rolloutState().equals("FAILED"));

        service.crashNewTasks(false);
        passes(service);

        assertThat(service.allTasks()).hasSize(1 + 3);
        assertThat(service.lowestHealthy()).isOne();
    }

    @Test
    void replacesAnUnhealthyTaskOnlyAfterItsGrace() {
        Service service = spec.healthGrace(Duration.ofMinutes(10)).start();
        Task sick = service.tasks().get(0);
        sick.setHealthy(false);
        passes(service);
        assertThat(service.allTasks()).containsExactly(sick);

        sick.backdate(Duration.ofMinutes(11));

        assertThat(service.awaitSteady().tasks()).hasSize(1).doesNotContain(sick);
        assertThat(sick.stoppedReason()).contains("health checks");
    }

    @Test
    void aDaemonHasOneTaskOnEachHost() {
        Service service = spec.daemon().start();
        cluster.addHost();
        service.awaitSteady().redeploy();

        assertThat(service.awaitSteady().tasks())
                .map(task -> task.host().orElseThrow())
                .containsExactlyInAnyOrderElementsOf(cluster.hosts());
    }

    @Test
    void scalesInAroundAProtectedTask() {
        Service service = spec.count(3).start();
        Task guarded = service.tasks().get(0);
        guarded.protect(Duration.ofHours(1));

        service.scale(1);

        assertThat(service.awaitSteady().tasks()).containsExactly(guarded);
    }

    @Test
    void scalesInFromTheFullestZoneThoughThatTakesTheNewestTask() {
        Service service = spec.count(4).start();
        List<Task> tasks = service.tasks();
        tasks.get(3).protect(Duration.ofHours(1));

        service.scale(3);
        assertThat(service.awaitSteady().tasks()).containsExactly(tasks.get(1), tasks.get(2), tasks.get(3));

        service.scale(2);
        assertThat(service.awaitSteady().tasks()).containsExactly(tasks.get(1), tasks.get(3));
    }

    @ParameterizedTest
    @CsvSource({"ECS, true", "CODE_DEPLOY, false"})
    void aScaleOutRunsThePinnedDigestUnlessItIsOfATaskSet(String controller, boolean pinned) {
        String name = "pinned-" + pinned + ":main";
        TaskDefinition definition = ecs.register("""
                {"family": "tagged", "containerDefinitions": [{"name": "app", "image": "%s"}]}""".formatted(ecs.registry().push(name)));
        Service service = cluster.service("tagged", definition)
                .bare()
                .controller(controller)
                .start();
        ecs.registry().push(name);

        service.scale(2);

        assertThat(service.awaitSteady().tasks().stream()
                        .map(task -> task.digest("app"))
                        .distinct())
                .hasSize(pinned ? 1 : 2);
    }

    @Test
    void placesNoTaskInAFullCluster() {
        Service service = spec.start();
        service.limitCapacity(1);

        service.scale(2);
        passes(service);

        assertThat(service.allTasks()).hasSize(1);
    }

    /** Gives the scheduler more than enough turns, to show that it does nothing further. */
    private void passes(Service service) {
        synchronized (ecs) {
            IntStream.range(0, 10).forEach(turn -> Scheduler.reconcile(service));
        }
    }
}
