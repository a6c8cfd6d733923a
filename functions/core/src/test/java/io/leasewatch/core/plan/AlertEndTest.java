package io.leasewatch.core.plan;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.in;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.plan.Plans.NOTHING;
import static io.leasewatch.core.plan.Plans.held;
import static io.leasewatch.core.plan.Plans.open;
import static io.leasewatch.core.plan.Plans.plan;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.alert.Alerts;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.Risk;
import io.leasewatch.core.state.ServiceState;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What one look must show for an open alert to end. */
class AlertEndTest {
    private static final EventStamp MOMENT = new EventStamp(NOW, "a test");
    private static final ServiceState PAGED = NOTHING.withAlert(
            new ServiceState.Alert(ago(minutes(10)), Event.Subject.of("app", Reason.SOURCE_CHANGED, null, null, null)));
    private static final ServiceState STILL_STALE =
            PAGED.withFindings(List.of(open("app", Reason.SOURCE_CHANGED, hours(1))));
    private static final Decision FOR_THE_WINDOW = held(SafetyRule.Kind.DEFERRED, in(hours(5)));
    private static final Claim CLAIM = new Claim(
            Action.STOP,
            NOW,
            NOW,
            NOW,
            new Claim.Goal(List.of(), Map.of(), Set.of(), 1, null, 1, true, null, List.of()),
            List.of(),
            null);

    private static ServiceFixture stale() {
        return aService().holding(aKvSecret().written(minutes(30)));
    }

    /** What the event that ends the alert says. Absent if the alert stays open. */
    private static String end(ServiceFixture service, ServiceState state, Decision decision) {
        return Alerts.reviewed(state, plan(service, state, decision), MOMENT).unsent().stream()
                .filter(event -> event.type() == Event.Type.AT_RISK_ENDED)
                .findFirst()
                .map(Event::detail)
                .orElse(null);
    }

    private static String endWhenFresh(ServiceState state) {
        return end(aService().holding(aKvSecret()), state, Decision.NOTHING);
    }

    private static ServiceState closing(String secret, Event.Closure outcome) {
        var subject = Event.Subject.of(secret, Reason.SOURCE_CHANGED, null, null, null)
                .withOutcome(outcome);
        return PAGED.withEvent(MOMENT.event(Event.Type.FINDING_CLOSED, PAGED.id(), subject, List.of(), "closed"));
    }

    @Test
    void neitherAnotherStaleSecretNorADoubtAboutItsOwnKeepsItOpen() {
        var state = PAGED.withFindings(
                List.of(open("db", Reason.LEASE_GONE, hours(1)), open("app", Reason.NO_EVIDENCE, hours(1))));

        assertThat(endWhenFresh(state)).isEqualTo("fixed after 10m");
    }

    @Test
    void itEndsAsUnwatchedOnlyIfItsOwnSecretIsNoLongerWatched() {
        assertThat(endWhenFresh(closing("app", Event.Closure.UNWATCHED))).startsWith("no longer watched after 10m");
        assertThat(endWhenFresh(closing("db", Event.Closure.UNWATCHED))).startsWith("fixed");
        assertThat(endWhenFresh(closing("app", Event.Closure.FIXED))).startsWith("fixed");
    }

    @Test
    void aLookThatMissedSomeTasksDoesNotEndIt() {
        assertThat(end(aService().holding(aKvSecret()).partlyListed(), PAGED, Decision.NOTHING))
                .isNull();
    }

    @Test
    void aServiceWithNoTasksEndsItOnlyOnceOurClaimHasEnded() {
        assertThat(end(aService().ofTasks(0), PAGED.withClaim(CLAIM), Decision.NOTHING))
                .isNull();
        assertThat(end(aService().ofTasks(0), PAGED, Decision.NOTHING)).isEqualTo("its tasks are gone after 10m");
    }

    @Test
    void aStaleSecretEndsItOnlyByAPlannedWaitOfOverFifteenMinutes() {
        assertThat(end(stale(), STILL_STALE, FOR_THE_WINDOW)).startsWith("no longer urgent after 10m");
        assertThat(List.of(
                        held(SafetyRule.Kind.PLANNED, in(minutes(15))),
                        held(SafetyRule.Kind.PLANNED, null),
                        held(SafetyRule.Kind.BLOCKED, in(hours(5))),
                        new Decision(Action.REDEPLOY, null)))
                .allSatisfy(decision ->
                        assertThat(end(stale(), STILL_STALE, decision)).isNull());
    }

    @Test
    void aPlannedWaitDoesNotEndItWhileARemedyIsUnderWayOrARiskIsAhead() {
        var ahead = new Risk(
                1, in(hours(1)), Set.of(), false, new Risk.Cause(Event.Subject.NONE, List.of(), "stale"), null);

        assertThat(end(stale(), STILL_STALE.withClaim(CLAIM), FOR_THE_WINDOW)).isNull();
        assertThat(end(stale(), STILL_STALE.withRisk(ahead), FOR_THE_WINDOW)).isNull();
    }

    @Test
    void aFindingThatIsStillOpenKeepsItOpenThoughNoStaleTaskWasSeen() {
        assertThat(endWhenFresh(STILL_STALE)).isNull();
    }
}
