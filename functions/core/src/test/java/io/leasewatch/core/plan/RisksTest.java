package io.leasewatch.core.plan;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aCertificate;
import static io.leasewatch.core.fixture.Fixtures.aFile;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.in;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.fixture.Fixtures.seconds;
import static io.leasewatch.core.plan.Plans.NOTHING;
import static io.leasewatch.core.plan.Plans.held;
import static io.leasewatch.core.plan.Plans.open;
import static io.leasewatch.core.plan.Plans.overItsCap;
import static io.leasewatch.core.plan.Plans.recorded;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.alert.Risks;
import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Call;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.Risk;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Trial;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which tasks a plan leaves at risk, and the cause that is kept for the page. */
class RisksTest {
    private static final Decision BLOCKED = held(SafetyRule.Kind.BLOCKED, null);
    private static final Decision STOP = new Decision(Action.STOP, null);

    private static ServiceFixture withDeadLeases(int tasks) {
        return aService().holding(aLease().revoked()).ofTasks(tasks);
    }

    private static ServiceFixture withAChange() {
        return aService().holding(aKvSecret().written(minutes(1)));
    }

    /** The stop of this task went through. */
    private static ServiceState stopped(ServiceFixture service, int index) {
        String arn = service.observed().tasks().get(index).task().arn();
        var goal = new Claim.Goal(List.of(arn), Map.of(), Set.of(), 1, null, 1, true, null, List.of());
        var call = new Call(arn, null, Outcome.exited(0, ""), NOW);
        return NOTHING.withClaim(new Claim(Action.STOP, NOW, NOW, NOW, goal, List.of(call), null));
    }

    private static Risk.Cause cause(ServiceFixture service, ServiceState state, Decision decision) {
        return recorded(service, state, decision).risk().cause();
    }

    @Test
    void aCallThatWentThroughTakesOnlyItsOwnTaskOutOfRisk() {
        var service = withDeadLeases(2);
        Risk risk = recorded(service, stopped(service, 0), STOP).risk();

        assertThat(risk.notIssued()).isTrue();
        assertThat(risk.cause().tasks()).singleElement().asString().endsWith("api-2");
    }

    @Test
    void aRiskThatRemainsBesideARemedyDoesNotSayThatTheRemedyWasNotIssued() {
        var service = withAChange().holding(aLease().revoked().option("change-mode", "noop"));
        Risk risk = recorded(service, stopped(service, 0), STOP).risk();

        assertThat(risk.notIssued()).isFalse();
        assertThat(risk.findings()).containsExactly(new FindingKey("db", Reason.LEASE_GONE));
    }

    @ParameterizedTest
    @CsvSource({"1, api-1 api-2", "2, other-1 other-2", "3, other-1 other-2 other-3"})
    void aPartialLookReplacesTheRiskOnRecordUnlessItFindsFewerTasks(int seen, String expected) {
        ServiceState before = recorded(withDeadLeases(2), NOTHING, BLOCKED);
        var partly = withDeadLeases(seen).named("other").partlyListed();

        assertThat(cause(partly, before, BLOCKED).tasks()).map(Task::idOf).containsExactly(expected.split(" "));
    }

    @ParameterizedTest
    @CsvSource({"QUEUED, 1", "BLOCKED, 1", "PLANNED, 0"})
    void pastTheCapOnRestartsAnyHoldThatIsNotPlannedIsARiskAtOnce(SafetyRule.Kind kind, int tasks) {
        assertThat(Risks.tasksAtRisk(recorded(withAChange(), overItsCap(), held(kind, null)), NOW))
                .isEqualTo(tasks);
    }

    @Test
    void aFindingWithNoDeadlineIsARiskAnHourAfterItOpenedHoweverOldTheOthersAre() {
        var state = NOTHING.withFindings(
                List.of(open("db", Reason.LEASE_GONE, hours(2)), open("app", Reason.SOURCE_CHANGED, minutes(10))));

        assertThat(recorded(withAChange(), state, BLOCKED).risk().from()).isBetween(in(minutes(50)), in(minutes(51)));
    }

    @Test
    void aFindingThatHadNoRoomToOpenCountsFromTheOldestStaleOne() {
        var state = NOTHING.withFindings(
                List.of(open("tls", Reason.NO_EVIDENCE, hours(2)), open("db", Reason.LEASE_GONE, minutes(20))));

        assertThat(recorded(withAChange(), state, BLOCKED).risk().from()).isBetween(in(minutes(40)), in(minutes(41)));
    }

    @Test
    void theCauseIsTheFindingWithTheNearestDeadlineAndNamesEverySecretAtRisk() {
        var state = NOTHING.withFindings(List.of(open("app", Reason.SOURCE_CHANGED, hours(2))));
        Event.Subject subject =
                cause(withAChange().holding(aLease().revoked()), state, BLOCKED).subject();

        assertThat(subject.secret()).isEqualTo("db");
        assertThat(subject.secretNames()).containsExactlyInAnyOrder("app", "db");
        assertThat(subject.action()).isEqualTo(Action.REDEPLOY);
        assertThat(subject.escalation())
                .isEqualTo(new Event.Escalation(null, "a reason", "some advice", null, "a-veto"));
    }

    @Test
    void ofTwoFindingsWithTheSameDeadlineTheCauseIsTheFirstByName() {
        var service =
                aService().holding(aFile(aLease().revoked(), aCertificate().revoked(seconds(0))));

        assertThat(cause(service, NOTHING, BLOCKED).subject().reason()).isEqualTo(Reason.CERT_REVOKED);
    }

    @Test
    void theCauseLeavesOutAStaleSecretThatIsInHand() {
        var service = withAChange()
                .holding(
                        aLease().revoked(),
                        aKvSecret()
                                .named("zone")
                                .from("secret/data/zone")
                                .written(hours(1))
                                .option("change-mode", "noop"))
                .of(aTask().created(hours(3)));
        Event.Subject subject = cause(service, stopped(service, 0), STOP).subject();

        assertThat(subject.secretNames()).containsExactly("zone");
        assertThat(subject.escalation().hold()).isEqualTo("the secret's change mode is noop");
    }

    @ParameterizedTest
    @CsvSource({
        "NONE, false, no remedy applies",
        "STOP, false, the stop did not go out; the sweep's log says why",
        "STOP, true, it is restarted more often than leasewatch.max-restarts allows",
        "SIGNAL, true, the signal did not go out; the sweep's log says why"
    })
    void withNoHoldTheCauseSaysWhyTheTaskIsStillAtRisk(Action action, boolean overCap, String why) {
        var service = withDeadLeases(1).holding(aKvSecret().option("change-mode", "noop"));
        Event.Subject subject = cause(service, overCap ? overItsCap() : NOTHING, new Decision(action, null))
                .subject();

        assertThat(subject.escalation().hold()).isEqualTo(why);
        assertThat(subject.action()).isEqualTo(action == Action.NONE ? null : action);
    }

    @ParameterizedTest
    @CsvSource({"500, 500", "501, 503"})
    void aLongReasonIsCutShort(int length, int kept) {
        var hold = new Hold("a-veto", null, "x".repeat(length), "", SafetyRule.Kind.BLOCKED, null);

        assertThat(cause(withDeadLeases(1), NOTHING, new Decision(Action.STOP, hold))
                        .subject()
                        .escalation()
                        .hold())
                .hasSize(kept);
    }

    @Test
    void theCauseOfHarmNamesOnlyTheChangeThatFailed() {

        var bad = Trial.begun("2", new Trial.Taking(NOW, Set.of("bad"), null, false))
                .failed(NOW, "its task turned unhealthy");
        var good = Trial.begun("2", new Trial.Taking(NOW, Set.of("good"), null, false));
        var state = NOTHING.withTrials(Map.of("secret/bad", bad, "secret/good", good), null);
        Event.Subject subject =
                cause(aService().holding(aKvSecret()), state, Decision.NOTHING).subject();

        assertThat(subject.secretNames()).containsExactly("bad");
        assertThat(subject.sources()).containsExactly("secret/bad");
    }

    @Test
    void theRecordIsRewrittenForANewHoldOrOwnerAndNotForNewWording() {
        var service = withDeadLeases(1);
        ServiceState before = recorded(service, NOTHING, BLOCKED);
        var reworded = new Hold("a-veto", null, "in other words", "", SafetyRule.Kind.BLOCKED, null);
        var another = new Hold("another-veto", null, "a reason", "", SafetyRule.Kind.BLOCKED, null);

        assertThat(recorded(service, before, new Decision(Action.REDEPLOY, reworded)))
                .isEqualTo(before);
        assertThat(cause(service, before, new Decision(Action.REDEPLOY, another))
                        .subject()
                        .heldBy())
                .isEqualTo("another-veto");
        assertThat(cause(service.ownTag("team", "payments"), before, BLOCKED)
                        .subject()
                        .owner())
                .isEqualTo("payments");
    }

    @Test
    void theOwnerOnRecordStandsWhileEcsDoesNotDescribeTheService() {
        ServiceState before = recorded(withDeadLeases(1).ownTag("team", "payments"), NOTHING, BLOCKED);

        assertThat(cause(withDeadLeases(2).undescribed(), before, BLOCKED)
                        .subject()
                        .owner())
                .isEqualTo("payments");
    }
}
