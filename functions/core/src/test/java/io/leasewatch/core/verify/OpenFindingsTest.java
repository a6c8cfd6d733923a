package io.leasewatch.core.verify;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aCertificate;
import static io.leasewatch.core.fixture.Fixtures.aFile;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.anInjectedSecret;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.compare.JudgingInputs;
import io.leasewatch.core.compare.LeaseHabits;
import io.leasewatch.core.compare.SiblingRenders;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ServiceDetails;
import io.leasewatch.core.judge.Judge;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.ServiceState;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When one look opens or closes a finding, and how many fit in a service's item. */
class OpenFindingsTest {
    private static final ServiceState NOTHING = ServiceState.empty(aService().id());

    private static ServiceState open(String secret, Reason reason) {
        return NOTHING.withFindings(List.of(new ServiceState.OpenFinding(secret, reason, ago(minutes(10)))));
    }

    private static ServiceState looked(ServiceState state, ServiceFixture service) {
        var seen = service.observed().with(new ServiceDetails(Map.of(), null, List.of()));
        JudgedService judged = Judge.judge(
                seen,
                new JudgingInputs(
                        service.answers(), LeaseHabits.NONE, SiblingRenders.NONE, Duration.ZERO, List.of(), NOW),
                false);
        return Verification.ofFindings(state, judged, new EventStamp(NOW, "a test"));
    }

    /** Absent if the finding stays open. */
    private static Event.Closure closure(ServiceState state, ServiceFixture service) {
        return looked(state, service).unsent().stream()
                .filter(event -> event.type() == Event.Type.FINDING_CLOSED)
                .findFirst()
                .map(event -> event.subject().outcome())
                .orElse(null);
    }

    private static ServiceState withBacklog(ServiceState state, int events) {
        Event event =
                new EventStamp(NOW, "a test").event(Event.Type.CONTROL, state.id(), Event.Subject.NONE, List.of(), "");
        return state.withUnsent(Collections.nCopies(events, event));
    }

    @ParameterizedTest
    @CsvSource({"49, FIXED", "50,"})
    void aFindingStaysOpenWhileThereIsNoRoomForTheEventThatClosesIt(int backlog, Event.Closure expected) {
        var state = withBacklog(open("db", Reason.LEASE_GONE), backlog);

        assertThat(closure(state, aService().holding(aLease()))).isEqualTo(expected);
    }

    @Test
    void theLastRoomForAnEventGoesToAStaleFinding() {
        var service = aService().holding(aKvSecret().unreachable(), aLease().revoked());

        assertThat(looked(withBacklog(NOTHING, 49), service).findings())
                .extracting(open -> open.key().toString())
                .containsExactly("db lease-gone");
    }

    @Test
    void aHundredUnknownFindingsLeaveRoomForAStaleOneAndForNoMoreOfTheirKind() {
        var full = NOTHING.withFindings(IntStream.range(0, 100)
                .mapToObj(i -> new ServiceState.OpenFinding("file" + i, Reason.NO_EVIDENCE, NOW))
                .toList());
        var service = aService().partlyListed().holding(aKvSecret().unreachable(), aLease().revoked());

        assertThat(looked(full, service).unsent())
                .extracting(event -> event.subject().reason())
                .containsExactly(Reason.LEASE_GONE);
    }

    @Test
    void aFindingIsGoneAndNotFixedWhileNoTaskRuns() {
        var service = aService().holding(aLease()).of(aTask().that(Task.Status.STARTING));

        assertThat(closure(open("db", Reason.LEASE_GONE), service)).isEqualTo(Event.Closure.GONE);
    }

    @Test
    void aFindingAboutTheLabelsIsFixedWhenTheyAreRight() {
        assertThat(closure(open("(labels)", Reason.BAD_CONFIG), aService().holding(aLease())))
                .isEqualTo(Event.Closure.FIXED);
    }

    @Test
    void aFindingIsNotFixedByAServiceThatIsNowOnlyAudited() {
        var audited = aService().holding(anInjectedSecret()).tag("ignore", "true");

        assertThat(closure(open("(labels)", Reason.BAD_CONFIG), audited)).isEqualTo(Event.Closure.UNWATCHED);
    }

    @ParameterizedTest
    @CsvSource({"RENDER_DRIFT, FIXED", "NO_EVIDENCE, FIXED", "SOURCE_CHANGED, UNWATCHED"})
    void aFileThatNamesNoSourcesFixesOnlyWhatNeedsNone(Reason reason, Event.Closure expected) {
        var service = aService().holding(aFile().option("sources", "none"));

        assertThat(closure(open("config", reason), service)).isEqualTo(expected);
    }

    @Test
    void driftIsNotFixedByNoLongerWatchingTheFile() {
        var service = aService().holding(aKvSecret().withoutTheHook());

        assertThat(closure(open("app", Reason.RENDER_DRIFT), service)).isEqualTo(Event.Closure.UNWATCHED);
    }

    @ParameterizedTest
    @CsvSource({"SIGNAL, FIXED", "STOP,"})
    void aFindingStaysOpenThroughARestartButNotThroughAReload(Action action, Event.Closure expected) {
        var goal = new Claim.Goal(List.of(), Map.of(), Set.of(), 1, null, 1, true, null, List.of());
        var state = open("db", Reason.LEASE_GONE).withClaim(new Claim(action, NOW, NOW, NOW, goal, List.of(), null));

        assertThat(closure(state, aService().holding(aLease()))).isEqualTo(expected);
    }

    @Test
    void anExpiringCertificateIsNotFixedByItsRevocation() {
        var expiring = open("tls", Reason.CERT_EXPIRING);

        assertThat(closure(expiring, aService().holding(aCertificate().revoked(minutes(1)))))
                .isNull();
        assertThat(closure(expiring, aService().holding(aCertificate(), aLease().revoked())))
                .as("another secret's end")
                .isEqualTo(Event.Closure.FIXED);
    }

    @Test
    void anExpiringLeaseIsFixedByItsRenewalThoughItsFileHasDrifted() {
        var service = aService().holding(aLease().renderedAgain(minutes(1)));

        assertThat(closure(open("db", Reason.LEASE_EXPIRING), service)).isEqualTo(Event.Closure.FIXED);
    }

    @ParameterizedTest
    @CsvSource({"60, UNWATCHED", "5, FIXED"})
    void aRequestToReplaceIsFixedOnlyByATaskThatStartedAfterIt(int ageInMinutes, Event.Closure expected) {
        var service = aService().holding(aLease()).of(aTask().created(minutes(ageInMinutes)));

        assertThat(closure(open("db", Reason.REPLACE_REQUESTED), service)).isEqualTo(expected);
    }
}
