package io.leasewatch.core.rollout;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aFile;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.rollout.Trying.API;
import static io.leasewatch.core.rollout.Trying.CHANGE;
import static io.leasewatch.core.rollout.Trying.DEFINITION;
import static io.leasewatch.core.rollout.Trying.SOURCE;
import static io.leasewatch.core.rollout.Trying.byRestart;
import static io.leasewatch.core.rollout.Trying.failed;
import static io.leasewatch.core.rollout.Trying.stateOf;
import static io.leasewatch.core.rollout.Trying.stateWith;
import static io.leasewatch.core.rollout.Trying.takenAt;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Trial;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the fleet's stored trials say about who may take a change next. */
class RolloutsTest {
    private static final ServiceId WEB = new ServiceId("prod", "web");
    private static final ServiceId JOBS = new ServiceId("prod", "jobs");
    private static final Control RESET_OF_API =
            new Control(Control.Kind.RESET, API.toString(), ago(minutes(1)), null, "ada", "not the secret");

    private static ServiceState proved(ServiceId service, Instant at) {
        return stateOf(service, Map.of(SOURCE, byRestart().proven(at)));
    }

    private static Waves afterApiTookDrift(Instant drift, Instant takenAt) {
        var taking = new Trial.Taking(takenAt, Set.of("config"), DEFINITION, false);
        var note = Trial.begun(drift.toString(), taking);
        return Waves.of(List.of(stateOf(API, Map.of(Changes.UNKNOWN_SOURCE, note))), Set.of(), List.of(), NOW);
    }

    /** The time that names the change which a file belongs to, if it drifted this long ago. */
    private static Instant changeOf(Waves waves, ServiceId service, Duration since) {
        JudgedService judged = aService().holding(aFile().renderedAgain(since)).judged();
        Set<Change> changes =
                waves.changesIn(service, judged.tasks().get(0).secrets()).keySet();
        assertThat(changes).hasSize(1);
        return Instant.parse(changes.iterator().next().version());
    }

    @Test
    void onlyServicesThatProvedAChangeWithinTheHourAndHaveNotFailedAreLookedAtAgain() {
        List<ServiceState> states = List.of(
                proved(WEB, ago(minutes(1))),
                proved(JOBS, ago(hours(1))),
                proved(new ServiceId("prod", "family:batch"), ago(minutes(1))),
                stateWith(failed(byRestart().proven(ago(minutes(3))))));

        assertThat(Waves.toRecheck(states, NOW)).containsExactly(WEB);
    }

    @Test
    void driftWithinTenMinutesOfAnotherServicesIsTheSameChange() {
        Waves waves = afterApiTookDrift(ago(minutes(12)), ago(minutes(11)));

        assertThat(changeOf(waves, WEB, minutes(2))).isEqualTo(ago(minutes(12)));
        assertThat(changeOf(waves, WEB, minutes(1))).isEqualTo(ago(minutes(1)));
    }

    @Test
    void driftAfterAServiceTookAChangeIsANewChangeForThatService() {
        Waves waves = afterApiTookDrift(ago(minutes(7)), ago(minutes(5)));

        assertThat(changeOf(waves, API, minutes(6))).isEqualTo(ago(minutes(7)));
        assertThat(changeOf(waves, API, minutes(4))).isEqualTo(ago(minutes(4)));
    }

    @Test
    void aChangeNamesAtMostFiveOfTheSecretsThatCarryIt() {
        var service = aService();
        IntStream.range(0, 6)
                .forEach(i -> service.holding(aKvSecret().named("copy" + i).written(minutes(1))));

        assertThat(Waves.NONE
                        .changesIn(API, service.judged().tasks().get(0).secrets())
                        .values())
                .singleElement()
                .satisfies(names -> assertThat(names).hasSize(5));
    }

    @Test
    void aServiceThatTakesAChangeAgainAfterItsResetIsTheCanary() {
        Waves reset = Waves.of(List.of(stateWith(failed(byRestart()))), Set.of(), List.of(RESET_OF_API), NOW);

        assertThat(reset.awaited(CHANGE, WEB, true)).isEmpty();
        assertThat(reset.takenBy(API, Set.of(CHANGE)).awaited(CHANGE, WEB, true))
                .contains(API);
    }

    @Test
    void proofsFromBeforeAResetDoNotWidenTheFirstWaveAfterIt() {
        List<ServiceState> states = List.of(stateWith(failed(byRestart())), proved(WEB, ago(minutes(3))));
        Waves reset = Waves.of(states, Set.of(WEB), List.of(RESET_OF_API), NOW);

        assertThat(reset.takenBy(JOBS, Set.of(CHANGE)).awaited(CHANGE, new ServiceId("prod", "next"), true))
                .contains(JOBS);
    }
}
