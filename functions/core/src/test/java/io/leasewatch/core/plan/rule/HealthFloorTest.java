package io.leasewatch.core.plan.rule;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.fixture.TaskFixture;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.plan.Facts;
import io.leasewatch.core.plan.Planner;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.state.ServiceState;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A task that fails its own health check serves nobody, so the floor does not keep it. */
class HealthFloorTest {
    private static TaskFixture anUnhealthyTask() {
        return aTask().created(hours(2)).that(Task.Health.UNHEALTHY);
    }

    private static List<String> replaced(ServiceFixture service) {
        JudgedService judged = service.holding(aKvSecret().written(minutes(5))).judged();
        var reviewed = new ReviewedService(judged, ServiceState.empty(judged.id()), Facts.NONE);
        var orders = new RuleInput.Orders(new Settings(List.of(), true, 1, Set.of(), List.of(), null), List.of(), NOW);
        return new Planner(List.of(new HealthFloor()))
                        .plan(List.of(reviewed), List.of(), orders, (id, error) -> {
                            throw error;
                        })
                        .get(0)
                        .approved()
                        .stream()
                        .map(remedy -> remedy.task().task().id())
                        .toList();
    }

    @Test
    void aServiceWithNoMinimumIsRedeployedOnlyIfAllOfItsTasksAreUnhealthy() {
        assertThat(replaced(aService().bounded(0, 100).of(anUnhealthyTask(), anUnhealthyTask())))
                .isNotEmpty();
        assertThat(replaced(aService().bounded(0, 100).of(anUnhealthyTask(), aTask())))
                .isEmpty();
    }

    @Test
    void stopsOfUnhealthyTasksDoNotUseUpMaxUnavailable() {
        var service = aService()
                .label("restart", "stop")
                .wanting(2)
                .of(anUnhealthyTask(), anUnhealthyTask(), aTask(), aTask());

        assertThat(replaced(service)).containsExactly("api-1", "api-2", "api-3");
    }
}
