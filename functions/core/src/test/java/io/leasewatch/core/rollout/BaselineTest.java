package io.leasewatch.core.rollout;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.days;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.rollout.Trying.API;
import static io.leasewatch.core.rollout.Trying.CHANGE;
import static io.leasewatch.core.rollout.Trying.DEFINITION;
import static io.leasewatch.core.rollout.Trying.SOURCE;
import static io.leasewatch.core.rollout.Trying.TAKEN;
import static io.leasewatch.core.rollout.Trying.aFreshService;
import static io.leasewatch.core.rollout.Trying.aNewTask;
import static io.leasewatch.core.rollout.Trying.byRestart;
import static io.leasewatch.core.rollout.Trying.failed;
import static io.leasewatch.core.rollout.Trying.reviewed;
import static io.leasewatch.core.rollout.Trying.stateOf;
import static io.leasewatch.core.rollout.Trying.stateWith;
import static io.leasewatch.core.rollout.Trying.takenAt;
import static io.leasewatch.core.rollout.Trying.withRoll;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fixture.SecretFixture;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.fixture.TaskFixture;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ServiceDetails;
import io.leasewatch.core.judge.Judge;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Trial;
import io.leasewatch.core.state.WatchedTasks;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A service is compared with how it was before it took a change. */
class BaselineTest {
    private static TaskFixture sick() {
        return aTask().that(Task.Health.UNHEALTHY);
    }

    private static ServiceFixture with(int healthy, int unhealthy) {
        return aFreshService()
                .of(IntStream.range(0, healthy + unhealthy)
                        .mapToObj(i -> i < healthy ? aTask() : sick())
                        .toArray(TaskFixture[]::new));
    }

    private static Trial begun(ServiceState state, ServiceFixture service, Action action) {
        return Trials.begun(state, service.judged(), Map.of(CHANGE, Set.of("app")), action, NOW)
                .trials()
                .get(SOURCE);
    }

    private static Trial from(int unhealthy, boolean down, Integer stops) {
        return byRestart().comparedWith(new Trial.Baseline(unhealthy, down, stops));
    }

    private static Task stopped(String id, boolean draining, boolean ownFault, Instant at) {
        return new Task(
                "task/prod/" + id,
                API,
                DEFINITION,
                Task.Status.STOPPING,
                Task.Health.UNKNOWN,
                ago(hours(1)),
                ago(hours(1)),
                null,
                null,
                false,
                List.of(),
                Task.Addresses.NONE,
                new Task.Ending(draining, ownFault, at),
                Map.of());
    }

    private static JudgedService having(ServiceFixture service, Task... stopped) {
        return Judge.withDetails(service.judged(), new ServiceDetails(Map.of(), null, List.of(stopped)), NOW);
    }

    @ParameterizedTest
    @CsvSource({"2, 0, false", "1, 1, false", "0, 2, true"})
    void theBaselineHasItsUnhealthyTasksAndWhetherThatWasAllOfThem(int healthy, int unhealthy, boolean down) {
        assertThat(begun(ServiceState.empty(API), with(healthy, unhealthy), Action.REDEPLOY)
                        .before())
                .isEqualTo(new Trial.Baseline(unhealthy, down, null));
    }

    @Test
    void aServiceThatIsStillStartingIsNotDown() {
        var starting = aFreshService().of(aTask().that(Task.Health.UNKNOWN));

        assertThat(begun(ServiceState.empty(API), starting, Action.REDEPLOY)
                        .before()
                        .down())
                .isFalse();
    }

    @Test
    void aTaskWhoseLeaseHasEndedShouldRecoverAndItsReloadSaysNothingYet() {
        Trial trial = begun(ServiceState.empty(API), with(0, 1).holding(aLease().revoked()), Action.SIGNAL);

        assertThat(trial.before().unhealthy()).isZero();
        assertThat(trial.taking().reloaded()).isFalse();
        assertThat(begun(ServiceState.empty(API), with(1, 0), Action.SIGNAL)
                        .taking()
                        .reloaded())
                .isTrue();
    }

    @Test
    void onlyAnUnprovenChangeThatItTookWhileWellMayExplainItsSickness() {
        Function<Trial, Integer> after =
                earlier -> begun(stateOf(API, Map.of("secret/other", earlier)), with(1, 1), Action.REDEPLOY)
                        .before()
                        .unhealthy();

        assertThat(after.apply(byRestart())).isZero();
        assertThat(after.apply(byRestart().proven(NOW))).isOne();
        assertThat(after.apply(from(1, false, 0))).isOne();
    }

    @ParameterizedTest
    @CsvSource({
        "3, 0, 0, false, true",
        "2, 1, 0, false, false",
        "2, 1, 1, false, true",
        "1, 2, 1, false, false",
        "2, 1, 3, true, false"
    })
    void itSoaksWhileItIsAsWellAsBeforeButOneThatWasDownMustBeWell(
            int healthy, int unhealthy, int before, boolean down, boolean soaks) {
        Trial trial = from(before, down, 0);

        assertThat(new Soak(stateWith(trial), with(healthy, unhealthy).judged()).asWellAsBefore(trial))
                .isEqualTo(soaks);
    }

    @ParameterizedTest
    @CsvSource({
        "2, 1, 1, false, true",
        "1, 2, 1, false, false",
        "0, 3, 3, true, true",
        "1, 2, 1, true, true",
        "3, 0, 0, false, false"
    })
    void aSickServiceGivesUpItsPlaceOnceItIsNoWorse(
            int healthy, int unhealthy, int before, boolean down, boolean noWorse) {
        assertThat(Trials.noWorseThanBefore(
                        stateWith(from(before, down, 0)),
                        with(healthy, unhealthy).judged()))
                .isEqualTo(noWorse);
    }

    @Test
    void neitherIsSoWhileItDeploysOrIsPartlySeen() {
        Trial trial = from(1, false, 0);
        for (ServiceFixture service : List.of(with(2, 1).deploying(), with(2, 1).partlyListed())) {
            assertThat(Trials.noWorseThanBefore(stateWith(trial), service.judged()))
                    .isFalse();
            assertThat(new Soak(stateWith(trial), service.judged()).asWellAsBefore(trial))
                    .isFalse();
        }
        assertThat(Trials.noWorseThanBefore(stateWith(failed(trial)), with(2, 1).judged()))
                .isFalse();
    }

    @Test
    void stoppedTasksAreReadOnlyForAServiceThatIsInTroubleOrBehindAgain() {
        ServiceState unmeasured = stateWith(from(0, false, null));
        var behind = aService().holding(aKvSecret().written(minutes(1)));
        var behindInAnother =
                aService().holding(aKvSecret().from("secret/data/other").written(minutes(1)));

        assertThat(Trials.needsStoppedTasks(unmeasured, with(2, 0).judged())).isFalse();
        assertThat(Trials.needsStoppedTasks(unmeasured, behindInAnother.judged()))
                .isFalse();
        assertThat(Trials.needsStoppedTasks(unmeasured, with(0, 1).judged())).isTrue();
        assertThat(Trials.needsStoppedTasks(unmeasured, behind.judged())).isTrue();
        assertThat(Trials.needsStoppedTasks(
                        stateWith(from(0, false, 0)), with(1, 1).judged()))
                .isFalse();
    }

    @Test
    void itsEarlierRateCountsItsOwnStopsOfTheHalfHourBefore() {
        JudgedService judged = having(
                with(1, 0),
                stopped("too early", false, true, TAKEN.minus(minutes(40))),
                stopped("first", false, true, TAKEN.minus(minutes(10))),
                stopped("second", false, true, TAKEN.minus(minutes(9))),
                stopped("maintenance", false, false, TAKEN.minus(minutes(5))),
                stopped("after", false, true, NOW));

        assertThat(new Symptoms(stateWith(byRestart()), judged)
                        .withEarlierStops(from(0, false, null))
                        .before()
                        .stopsAnHour())
                .isEqualTo(12);
    }

    private static WatchedTasks watched(JudgedService judged, String... before) {
        ServiceState state = withRoll(stateWith(byRestart()), List.of(before));
        return new Symptoms(state, judged).watched(state.trials().values(), null, NOW);
    }

    @Test
    void aTaskThatIsGoneStaysWatchedUntilItIsKnownWhy() {
        var service = aFreshService().of(aNewTask().withId("alive"), aNewTask().withId("new"));

        assertThat(watched(service.judged(), "alive", "gone").taskIds()).containsExactly("alive", "gone");
        assertThat(watched(service.judged(), "alive").taskIds()).containsExactly("alive", "new");
    }

    @Test
    void aPartialLookCountsALossOnlyIfDrainingTasksAreAllThatItLacks() {
        var service = aFreshService().of(aNewTask().withId("alive")).partlyListed();

        assertThat(watched(having(service, stopped("gone", true, true, NOW)), "gone")
                        .losses())
                .containsExactly(NOW);
        assertThat(watched(having(service, stopped("gone", false, true, NOW)), "gone")
                        .losses())
                .isEmpty();
        assertThat(watched(
                                having(service, stopped("gone", false, true, NOW), stopped("alive", true, true, NOW)),
                                "gone")
                        .losses())
                .isEmpty();
    }

    @Test
    void tasksThatADeploymentOrAScaleInMayStopAreNotWatched() {
        assertThat(watched(aFreshService().of(aNewTask()).deploying().judged()).taskIds())
                .isEmpty();
        assertThat(watched(aFreshService().of(aNewTask(), aNewTask()).wanting(1).judged())
                        .taskIds())
                .isEmpty();
    }

    @Test
    void aSickServiceThatHasProvenNothingInADayIsForgotten() {
        Trial old = takenAt(ago(days(1)));

        assertThat(reviewed(stateWith(old.comparedWith(new Trial.Baseline(1, true, 0))), with(0, 1))
                        .trials())
                .isEmpty();
        assertThat(reviewed(stateWith(old), with(1, 0)).trials()).isNotEmpty();
    }

    @Test
    void theFailureOfADeletedServiceIsDetachedFromIt() {
        assertThat(Trials.failuresOf(stateWith(failed(byRestart())), NOW)
                        .get(SOURCE)
                        .detached())
                .isTrue();
    }

    @Test
    void aFailureOfAServiceWithNoTasksNeedsAPersonOnlyIfAnotherWaitsForIt() {
        ServiceState state = stateWith(failed(byRestart()));

        assertThat(Halts.needingAPerson(state, with(0, 0).ofTasks(0).judged(), false))
                .isEmpty();
        assertThat(Halts.needingAPerson(state, with(0, 0).ofTasks(0).judged(), true))
                .containsOnlyKeys(SOURCE);
    }

    @Test
    void aHaltNamesThreeChanges() {
        Trial trial = failed(byRestart());

        assertThat(Halts.describe(API, Map.of("a", trial, "b", trial, "c", trial)))
                .doesNotContain("and more");
        assertThat(Halts.describe(API, Map.of("a", trial, "b", trial, "c", trial, "d", trial)))
                .contains("and more");
    }

    @Test
    void aSecretThatOnlyALabelNamesMayLackAChangeOfItsOwnSourceAlone() {
        Change change = new Change(SOURCE, "2@" + NOW);
        Function<SecretFixture<?>, Boolean> mayLack = secret -> Changes.mayLack(
                aService().holding(secret).judged().tasks().get(0).secrets().get(0), change);

        assertThat(mayLack.apply(aKvSecret().withoutTheHook())).isTrue();
        assertThat(mayLack.apply(aKvSecret().from("secret/data/other").withoutTheHook()))
                .isFalse();
        assertThat(mayLack.apply(aKvSecret().from("secret/data/other"))).isFalse();
    }

    @Test
    void aLaterVersionMayCarryTheHarmUnlessItsServiceHasNoTasksToShowThat() {
        Change later = new Change(SOURCE, "3@" + NOW);
        Trial trial = failed(Trial.begun("2@" + TAKEN, byRestart().taking()));

        assertThat(RepeatedHarm.mayCarry(later, trial, null, NOW)).as("unseen").isTrue();
        assertThat(RepeatedHarm.mayCarry(later, trial, with(0, 0).ofTasks(0).judged(), NOW))
                .isFalse();
    }

    @Test
    void aMemberIsBusyElsewhereOnlyWithARemedyForSomethingElse() {
        Function<Set<Change>, Member> during = changes -> Member.of(
                stateWith(byRestart())
                        .withClaim(new Claim(
                                Action.REDEPLOY,
                                TAKEN,
                                TAKEN,
                                NOW,
                                new Claim.Goal(List.of(), Map.of(), changes, 1, null, 1, true, null, List.of()),
                                List.of(),
                                null)),
                SOURCE,
                byRestart(),
                List.of());

        assertThat(during.apply(Set.of(CHANGE)).busyElsewhere()).isFalse();
        assertThat(during.apply(Set.of(new Change("secret/other", "2@then"))).busyElsewhere())
                .isTrue();
    }

    @Test
    void onlyAServiceThatWasDownGivesWayAtOnceToOneThatIsWell() {
        Function<Trial, Member> member = trial -> Member.of(stateWith(trial), SOURCE, trial, List.of());

        assertThat(member.apply(from(1, true, 0)).provesNothing(true, NOW)).isTrue();
        assertThat(member.apply(from(1, true, 0)).provesNothing(false, NOW)).isFalse();
        assertThat(member.apply(from(1, false, 0)).provesNothing(true, NOW)).isFalse();
    }

    @Test
    void aFileWhoseSourceCannotBeAskedMayHaveAHaltedVersionUnseen() {
        Trial halted = Trial.begun("2@" + NOW.plus(days(1)), byRestart().taking());
        BiFunction<Trial, SecretFixture<?>, Optional<Waves.Halt>> unseen =
                (trial, secret) -> Waves.of(List.of(stateWith(trial)), Set.of(), List.of(), NOW)
                        .unseenHalt(aService()
                                .holding(secret)
                                .judged()
                                .tasks()
                                .get(0)
                                .secrets()
                                .get(0));

        assertThat(unseen.apply(failed(halted), aKvSecret().unreachable())).isPresent();
        assertThat(unseen.apply(failed(halted), aKvSecret())).isEmpty();
        assertThat(unseen.apply(halted, aKvSecret().unreachable())).isEmpty();
        assertThat(unseen.apply(
                        failed(halted), aKvSecret().from("secret/data/other").unreachable()))
                .isEmpty();
    }

    @Test
    void aHarmedServiceIsLookedAtAgainUnlessItIsGone() {
        assertThat(Waves.harmed(List.of(stateWith(failed(byRestart()))))).containsExactly(API);
        assertThat(Waves.harmed(List.of(stateWith(failed(byRestart()).detach()), stateWith(byRestart()))))
                .isEmpty();
    }

    @Test
    void aSoundCanaryIsSoughtOnlyForAChangeThatNobodyHasTried() {
        JudgedService behind =
                aService().named("web").holding(aKvSecret().written(minutes(1))).judged();
        Change change = behind.tasks().get(0).secrets().get(0).changes().get(0);
        Function<List<ServiceState>, Optional<ServiceId>> canary = states -> Waves.of(states, Set.of(), List.of(), NOW)
                .among(List.of(behind))
                .soundCanary(change);

        assertThat(canary.apply(List.of())).contains(behind.id());
        assertThat(canary.apply(List.of(
                        stateWith(Trial.begun(change.version(), byRestart().taking())))))
                .isEmpty();
    }
}
