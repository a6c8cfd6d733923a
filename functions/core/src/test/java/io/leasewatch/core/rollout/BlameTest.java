package io.leasewatch.core.rollout;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.fixture.Fixtures.seconds;
import static io.leasewatch.core.rollout.Trying.API;
import static io.leasewatch.core.rollout.Trying.SOURCE;
import static io.leasewatch.core.rollout.Trying.TAKEN;
import static io.leasewatch.core.rollout.Trying.aFreshService;
import static io.leasewatch.core.rollout.Trying.aNewTask;
import static io.leasewatch.core.rollout.Trying.byReload;
import static io.leasewatch.core.rollout.Trying.byRestart;
import static io.leasewatch.core.rollout.Trying.claim;
import static io.leasewatch.core.rollout.Trying.failed;
import static io.leasewatch.core.rollout.Trying.reviewed;
import static io.leasewatch.core.rollout.Trying.stateOf;
import static io.leasewatch.core.rollout.Trying.stateWith;
import static io.leasewatch.core.rollout.Trying.taken;
import static io.leasewatch.core.rollout.Trying.takenAt;
import static io.leasewatch.core.rollout.Trying.withRoll;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.fixture.TaskFixture;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Failures;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Trial;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which trouble in a service is put down to the change that it took. */
class BlameTest {
    private static final String UNHEALTHY = "its task turned unhealthy";

    private static String symptom(ServiceState state, ServiceFixture service) {
        Trial note = reviewed(state, service).trials().get(SOURCE);
        return note == null || note.failure() == null ? null : note.failure().symptom();
    }

    private static TaskFixture sick(TaskFixture task) {
        return task.that(Task.Health.UNHEALTHY);
    }

    @ParameterizedTest
    @CsvSource({"10, 1 of its 10 tasks turned unhealthy", "11,"})
    void itTakesATenthOfTheTasksToBeUnhealthy(int desired, String expected) {
        var service = aFreshService().of(sick(aNewTask())).wanting(desired);

        assertThat(symptom(stateWith(byRestart()), service)).isEqualTo(expected);
    }

    @Test
    void scalingToZeroIsNoSymptom() {
        assertThat(symptom(stateWith(byRestart()), aFreshService().ofTasks(0))).isNull();
    }

    @Test
    void anUnhealthyTaskWhoseLeaseCannotBeLookedUpIsNotBlamedOnTheChange() {
        var service = aFreshService().holding(aLease().unreachable()).of(sick(aNewTask()));

        assertThat(symptom(stateWith(byRestart()), service)).isNull();
    }

    @Test
    void aTaskOfALaterDefinitionIsNotBlamedOnTheChange() {
        var underOldCode = taken(new Trial.Taking(TAKEN, Set.of("app"), "an earlier definition", false));

        assertThat(symptom(stateWith(underOldCode), aFreshService().of(sick(aNewTask()))))
                .isNull();
    }

    @Test
    void afterAReloadAnOldTaskIsBlamedOnlyIfItHasLoadedTheChange() {
        var lacksIt = aService().holding(aKvSecret().written(minutes(6)));
        var lacksAnother = aFreshService()
                .holding(aKvSecret().named("other").from("secret/data/other").written(minutes(6)));

        assertThat(symptom(stateWith(byReload()), lacksIt.of(sick(aTask())))).isNull();
        assertThat(symptom(stateWith(byReload()), lacksAnother.of(sick(aTask()))))
                .isEqualTo(UNHEALTHY);
    }

    @ParameterizedTest
    @CsvSource({"true, restart, false", "true, alert, true", "false, restart, true"})
    void afterAHarmfulReloadTheVerdictWaitsOnlyIfARestartWillFollow(boolean harmed, String onFailure, boolean halts) {
        var state = stateWith(byReload()).withFailures(harmed ? Failures.NONE.withHarm("it died") : Failures.NONE);
        var service = aFreshService()
                .label("change-mode", "signal")
                .label("on-failure", onFailure)
                .of(sick(aTask()));

        assertThat(symptom(state, service)).isEqualTo(halts ? UNHEALTHY : null);
    }

    @Test
    void threeStopsHaltItUnlessTheyCameTogetherOrBeforeTheChange() {
        var service = aFreshService().of(aNewTask());
        Instant first = ago(minutes(3));
        Instant second = ago(minutes(2));
        var state = stateWith(byRestart());

        assertThat(symptom(withRoll(state, List.of(), first, first, second), service))
                .isEqualTo("its tasks keep stopping");
        assertThat(symptom(withRoll(state, List.of(), first, second), service)).isNull();
        assertThat(symptom(withRoll(state, List.of(), first, first, first), service))
                .isNull();
        assertThat(symptom(withRoll(state, List.of(), ago(minutes(6)), first, second), service))
                .isNull();
    }

    @Test
    void aStopIsForgottenAfterHalfAnHour() {
        var state = withRoll(stateWith(takenAt(ago(hours(1)))), List.of(), ago(minutes(30)), ago(minutes(29)));

        assertThat(reviewed(state, aFreshService()).watched().losses()).containsExactly(ago(minutes(29)));
    }

    @ParameterizedTest
    @CsvSource({"STOP, false, 0", "SIGNAL, true, 0", "SIGNAL, false, 1"})
    void aTaskThatWeStoppedOrGaveAnUntriedSignalIsNoLoss(Action action, boolean untried, int losses) {
        Claim ours = claim(action, untried ? new Claim.Probe("a signal", seconds(5)) : null, "gone");
        var state = withRoll(stateWith(byRestart()), List.of("gone")).withClaim(ours);

        assertThat(reviewed(state, aFreshService().afterACrashOf(aTask().withId("gone")))
                        .watched()
                        .losses())
                .hasSize(losses);
    }

    @Test
    void aTaskWhoseEndCannotBeReadIsAskedAboutAgain() {
        ServiceState unread = reviewed(withRoll(stateWith(byRestart()), List.of("gone")), aFreshService());

        assertThat(unread.watched().losses()).isEmpty();
        assertThat(reviewed(unread, aFreshService().afterACrashOf(aTask().withId("gone")))
                        .watched()
                        .losses())
                .hasSize(1);
    }

    @Test
    void aRedeployThatNeverBeganIsNoFailedDeploymentAfterALookThatMissedTheService() {
        var ours = claim(Action.REDEPLOY, null, "old");
        var service = aFreshService()
                .withDeployments(
                        new Service.Deployment(ours.goal().priorDeployment(), true, Service.Rollout.COMPLETED, null));

        assertThat(symptom(
                        reviewed(
                                stateWith(byRestart()).withClaim(ours),
                                aFreshService().undescribed()),
                        service))
                .isNull();
    }

    @Test
    void aTrialThatWasStoredWithoutItsTaskDefinitionCanStillFail() {
        var trial = taken(new Trial.Taking(TAKEN, Set.of(), null, false));

        assertThat(symptom(stateWith(trial), aFreshService().of(sick(aNewTask()))))
                .isEqualTo(UNHEALTHY);
    }

    @ParameterizedTest
    @CsvSource({"1, ", "2, 2 of its 4 tasks turned unhealthy"})
    void onlyWhatIsWorseThanBeforeIsBlamed(int unhealthy, String expected) {
        var trial = byRestart().comparedWith(new Trial.Baseline(1, false, 0));
        var tasks = IntStream.range(0, unhealthy)
                .mapToObj(i -> sick(aNewTask().withId("t" + i)))
                .toArray(TaskFixture[]::new);

        assertThat(symptom(stateWith(trial), aFreshService().of(tasks).wanting(4)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"4, ", "5, its tasks keep stopping"})
    void aServiceThatWasCrashingIsBlamedOnlyForCrashingTwiceAsOften(int stops, String expected) {
        var state = stateWith(byRestart().comparedWith(new Trial.Baseline(0, false, 12)));
        Instant[] losses =
                IntStream.range(0, stops).mapToObj(i -> ago(seconds(10L * i))).toArray(Instant[]::new);

        assertThat(symptom(withRoll(state, List.of(), losses), aFreshService().of(sick(aNewTask()))))
                .isEqualTo(expected);
    }

    @Test
    void onlyTasksThatHoldTheChangeAreMissedWhenTheyStop() {
        var service = aFreshService().of(aTask().withId("old"), aNewTask().withId("new"));

        assertThat(reviewed(stateWith(byRestart()), service).watched().taskIds())
                .containsExactly("new");
    }

    @Test
    void tasksThatOurDeploymentIsReplacingAreNotMissedWhenTheyStop() {
        var state = stateWith(byReload()).withClaim(claim(Action.REDEPLOY, null, "old"));
        var service =
                aFreshService().deploying().of(aTask().withId("old"), aNewTask().withId("new"));

        assertThat(reviewed(state, service).watched().taskIds()).containsExactly("new");
    }

    @Test
    void troubleLongAfterTheSoaksIsPutDownToTheLatestChangeAlone() {
        var state = stateOf(
                API,
                Map.of(
                        "secret/earlier",
                        takenAt(ago(hours(4))).proven(ago(hours(3))),
                        SOURCE,
                        takenAt(ago(hours(3))).proven(ago(hours(2)))));

        Map<String, Trial> notes =
                reviewed(state, aFreshService().of(sick(aTask()))).trials();

        assertThat(notes.get(SOURCE).failure()).isNotNull();
        assertThat(notes.get("secret/earlier").failure()).isNull();
    }

    @Test
    void aFailureDoesNotHealWhileTheDeploymentHasFailedOrNoTaskHasOutlivedTheHarm() {
        var soaked = stateWith(failed(byRestart()).soaking(ago(minutes(2))));
        var halted = aFreshService()
                .withDeployments(new Service.Deployment("ecs-svc/2", true, Service.Rollout.FAILED, null));

        assertThat(symptom(soaked, aFreshService().of(aNewTask()))).isNull();
        assertThat(symptom(soaked, halted.of(aNewTask()))).isEqualTo(UNHEALTHY);
        assertThat(symptom(soaked, aFreshService().of(aTask().created(minutes(2)))))
                .isEqualTo(UNHEALTHY);
    }

    @ParameterizedTest
    @CsvSource({"10, false", "11, true"})
    void aServiceLooksWellWhileFewerThanATenthOfItsTasksAreUnhealthy(int desired, boolean well) {
        var service = aFreshService().of(sick(aNewTask())).wanting(desired);

        assertThat(Trials.looksWell(stateWith(byRestart()), service.judged(), NOW))
                .isEqualTo(well);
    }

    @Test
    void aServiceThatIsGoneCastsNoDoubtOnWhatItProved() {
        var gone = aFreshService().undescribed().ofTasks(0);

        assertThat(Trials.looksWell(stateWith(byRestart().proven(NOW)), gone.judged(), NOW))
                .isTrue();
    }

    @Test
    void aStopCastsDoubtUntilTheServiceHasBeenSteadyForASoakSince() {
        var state = stateWith(byRestart().proven(ago(minutes(3))));
        JudgedService steady = aFreshService().judged();

        assertThat(Trials.looksWell(withRoll(state, List.of(), ago(minutes(1))), steady, NOW))
                .isFalse();
        assertThat(Trials.looksWell(withRoll(state, List.of(), ago(minutes(2))), steady, NOW))
                .isTrue();
    }
}
