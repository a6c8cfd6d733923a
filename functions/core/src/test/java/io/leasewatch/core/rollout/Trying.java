package io.leasewatch.core.rollout;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.in;
import static io.leasewatch.core.fixture.Fixtures.minutes;

import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.fixture.TaskFixture;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Trial;
import io.leasewatch.core.state.WatchedTasks;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Stored states of a service that has taken a change, for tests that need no sweep. */
final class Trying {
    static final String SOURCE = "secret/app";
    static final Change CHANGE = new Change(SOURCE, "2@then");
    static final ServiceId API = aService().id();
    static final String DEFINITION = aService().observed().tasks().get(0).task().definitionArn();
    static final Instant TAKEN = ago(minutes(5));

    private Trying() {}

    /** The secret {@code app} carried the change, and a restart brought it in five minutes ago. */
    static Trial byRestart() {
        return taken(new Trial.Taking(TAKEN, Set.of("app"), DEFINITION, false));
    }

    static Trial byReload() {
        return taken(new Trial.Taking(TAKEN, Set.of("app"), DEFINITION, true));
    }

    static Trial takenAt(Instant time) {
        return taken(new Trial.Taking(time, Set.of("app"), DEFINITION, false));
    }

    static Trial taken(Trial.Taking taking) {
        return Trial.begun(CHANGE.version(), taking);
    }

    static Trial failed(Trial note) {
        return note.failed(ago(minutes(2)), "its task turned unhealthy");
    }

    static ServiceState stateWith(Trial note) {
        return stateOf(API, Map.of(SOURCE, note));
    }

    static ServiceState stateOf(ServiceId service, Map<String, Trial> notes) {
        return ServiceState.empty(service).withTrials(notes, null);
    }

    /** The last look saw these tasks with the change, and knew of these earlier losses. */
    static ServiceState withRoll(ServiceState state, List<String> taskIds, Instant... losses) {
        var roll = new WatchedTasks(taskIds, "ecs-svc/1", 1, List.of(losses));
        return state.withTrials(state.trials(), roll);
    }

    static Claim claim(Action action, Claim.Probe probe, String taskId) {
        var goal = new Claim.Goal(
                List.of("task/prod/" + taskId), Map.of(), Set.of(), 1, "ecs-svc/0", 1, true, probe, List.of());
        return new Claim(action, TAKEN, TAKEN, in(minutes(10)), goal, List.of(), null);
    }

    /** One that started after the change was taken. */
    static TaskFixture aNewTask() {
        return aTask().created(minutes(4));
    }

    static ServiceFixture aFreshService() {
        return aService().holding(aKvSecret());
    }

    static ServiceState reviewed(ServiceState state, ServiceFixture service) {
        return Trials.reviewed(state, service.judged(), state.claim(), new EventStamp(NOW, "a test"));
    }
}
