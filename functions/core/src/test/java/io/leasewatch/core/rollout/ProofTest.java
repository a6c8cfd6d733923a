package io.leasewatch.core.rollout;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aCertificate;
import static io.leasewatch.core.fixture.Fixtures.aFile;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.rollout.Trying.API;
import static io.leasewatch.core.rollout.Trying.DEFINITION;
import static io.leasewatch.core.rollout.Trying.SOURCE;
import static io.leasewatch.core.rollout.Trying.TAKEN;
import static io.leasewatch.core.rollout.Trying.aFreshService;
import static io.leasewatch.core.rollout.Trying.aNewTask;
import static io.leasewatch.core.rollout.Trying.byRestart;
import static io.leasewatch.core.rollout.Trying.claim;
import static io.leasewatch.core.rollout.Trying.failed;
import static io.leasewatch.core.rollout.Trying.reviewed;
import static io.leasewatch.core.rollout.Trying.stateOf;
import static io.leasewatch.core.rollout.Trying.stateWith;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Trial;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What counts as proof of a change, and when a service stops trying one. */
class ProofTest {
    private static final Answer UNTOLD = new Answer.Untold("nothing has told of it");
    private static final Trial SOAKED = byRestart().soaking(ago(minutes(3)));

    private static boolean proves(ServiceFixture service) {
        return reviewed(stateWith(SOAKED), service).trials().get(SOURCE).proven();
    }

    private static boolean keepsTrying(ServiceState state, ServiceFixture service) {
        return !reviewed(state, service).trials().isEmpty();
    }

    /** The file {@code config} changed, and none of its known sources had. */
    private static ServiceState afterDrift() {
        var taking = new Trial.Taking(TAKEN, Set.of("config"), DEFINITION, false);
        return stateOf(API, Map.of(Changes.UNKNOWN_SOURCE, Trial.begun(TAKEN.toString(), taking)));
    }

    @Test
    void aFreshServiceProvesIt() {
        assertThat(proves(aFreshService())).isTrue();
    }

    @Test
    void aTaskWithNoEvidenceOfTheSecretProvesNothing() {
        assertThat(proves(aService().holding(aKvSecret().answered(UNTOLD)))).isFalse();
        assertThat(proves(aFreshService().of(aTask().withoutAReceipt()))).isFalse();
    }

    @Test
    void anotherFileWithNoEvidenceDoesNotKeepItFromBeingProven() {
        var service = aFreshService().holding(aCertificate().answered(UNTOLD));

        assertThat(service.judged().findings()).extracting(Finding::reason).containsOnly(Reason.NO_EVIDENCE);
        assertThat(proves(service)).isTrue();
    }

    @Test
    void aCertificateInTheSameFileThatCannotBeJudgedDoesNotKeepItFromBeingProven() {
        var service = aService()
                .holding(aFile(aKvSecret(), aCertificate().answered(UNTOLD)).named("app"));

        assertThat(service.judged().findings()).extracting(Finding::reason).containsOnly(Reason.NO_EVIDENCE);
        assertThat(proves(service)).isTrue();
    }

    @Test
    void aLeaseInTheSameFileThatCannotBeJudgedDoesNotKeepItFromBeingProven() {
        var service =
                aService().holding(aFile(aKvSecret(), aLease().answered(UNTOLD)).named("app"));

        assertThat(service.judged().findings()).extracting(Finding::reason).containsOnly(Reason.NO_EVIDENCE);
        assertThat(proves(service)).isTrue();
    }

    @Test
    void aServiceThatNoLongerReadsTheSecretStopsTrying() {
        assertThat(keepsTrying(stateWith(byRestart()), aFreshService())).isTrue();
        assertThat(keepsTrying(stateWith(byRestart()), aService().holding(aLease())))
                .isFalse();
    }

    @Test
    void aServiceThatEcsDidNotDescribeKeepsTryingButStandaloneTasksDoNot() {
        var unrelated = aService().holding(aLease());

        assertThat(keepsTrying(stateWith(byRestart()), unrelated.undescribed())).isTrue();
        assertThat(keepsTrying(stateWith(byRestart()), unrelated.standalone())).isFalse();
    }

    @Test
    void aFileThatDriftsAgainInANewTaskEndsTheTrialOfTheFirstDrift() {
        var service = aService().holding(aFile().renderedAgain(minutes(1)));

        assertThat(keepsTrying(afterDrift(), service.of(aNewTask()))).isFalse();
        assertThat(keepsTrying(afterDrift().withClaim(claim(Action.STOP, null, "old")), service))
                .as("while its restart is under way")
                .isTrue();
        assertThat(keepsTrying(afterDrift(), service.of(aTask())))
                .as("in a task that has yet to be restarted")
                .isTrue();
    }

    @Test
    void aResetDropsWhatIsUnprovenAndKeepsProofsAndFailures() {
        var state = stateOf(
                API, Map.of("trying", byRestart(), "proven", byRestart().proven(NOW), "failed", failed(byRestart())));

        assertThat(Trials.abandoned(state).trials()).containsOnlyKeys("proven", "failed");
    }

    @Test
    void aServiceIsCloselyWatchedUntilAnHourAfterItsProofUnlessItFailed() {
        assertThat(Trials.closelyWatched(stateWith(byRestart().proven(ago(minutes(59)))), NOW))
                .isTrue();
        assertThat(Trials.closelyWatched(stateWith(byRestart().proven(ago(hours(1)))), NOW))
                .isFalse();
        assertThat(Trials.closelyWatched(stateWith(failed(byRestart())), NOW)).isFalse();
    }
}
