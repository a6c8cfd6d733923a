package io.leasewatch.core.judge;

import static io.leasewatch.core.finding.Reason.BAD_CONFIG;
import static io.leasewatch.core.finding.Reason.LEASE_GONE;
import static io.leasewatch.core.finding.Reason.SOURCE_UNREACHABLE;
import static io.leasewatch.core.fixture.Fixtures.aCertificate;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.days;
import static io.leasewatch.core.fixture.Fixtures.in;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.fixture.Fixtures.seconds;
import static io.leasewatch.core.fixture.LoggedService.at;
import static io.leasewatch.core.fixture.LoggedService.withAClient;
import static io.leasewatch.core.fixture.LoggedService.withAnAgent;
import static io.leasewatch.core.judge.Judging.findingOf;
import static io.leasewatch.core.judge.Judging.reasonsOf;
import static io.leasewatch.core.judge.Judging.taskOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fixture.LoggedService;
import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.ContainerKind.VaultUse;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Target;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JudgeTest {
    @Test
    void aTaskIsStaleIfAnySecretIsAndElseUnknownIfAnyIs() {
        assertThat(taskOf(aService().holding(aLease(), aKvSecret())).verdict()).isEqualTo(Verdict.FRESH);
        assertThat(taskOf(aService().holding(aLease(), aKvSecret().deleted())).verdict())
                .isEqualTo(Verdict.UNKNOWN);
        assertThat(taskOf(aService()
                                .holding(
                                        aLease().expiringIn(minutes(2)),
                                        aKvSecret().deleted()))
                        .verdict())
                .isEqualTo(Verdict.STALE);
    }

    @Test
    void aTasksDeadlineIsItsSoonest() {
        var service = aService()
                .holding(aLease().expiringIn(minutes(9)), aCertificate().expiringIn(minutes(3)));

        assertThat(taskOf(service).deadline()).isEqualTo(in(minutes(3)));
    }

    @Test
    void eachTaskIsJudgedOnWhatItHolds() {
        JudgedService judged = aService()
                .of(
                        aTask().holding(aLease()),
                        aTask().holding(aLease().revoked()),
                        aTask().holding(aLease().from("aws/creds/app").unreachable()))
                .judged();

        assertThat(judged.id()).isEqualTo(new ServiceId("prod", "api"));
        assertThat(judged.staleTasks()).extracting(task -> task.task().id()).containsExactly("api-2");
        assertThat(judged.findings()).extracting(Finding::reason).containsExactly(LEASE_GONE, SOURCE_UNREACHABLE);
    }

    @Test
    void onlyStaleFindingsCountAgainstPuttingARestartOff() {
        var service = aService().holding(aLease().renderedAgain(minutes(1))).of(aTask().whoseReporterStopped());

        assertThat(taskOf(service).secrets().get(0).deferrable()).isTrue();
    }

    @Test
    void tasksThatAreStartingOrStoppingAreNotJudged() {
        JudgedService judged = aService()
                .holding(aLease().revoked())
                .of(aTask().that(Task.Status.STARTING), aTask().that(Task.Status.STOPPING))
                .judged();

        assertThat(judged.tasks()).isEmpty();
        assertThat(judged.healthy()).isEmpty();
    }

    @Test
    void aTaskWithNothingToWatchIsNotJudgedButCountsAsHealthy() {
        JudgedService judged = aService().judged();

        assertThat(judged.tasks()).isEmpty();
        assertThat(judged.healthy()).hasSize(1);
    }

    @Test
    void aMisspeltLabelIsBadConfig() {
        Finding finding = findingOf(aService().label("chnage-mode", "signal"));

        assertThat(finding.key()).hasToString("(labels) bad-config");
        assertThat(finding.detail()).contains("leasewatch.chnage-mode", "leasewatch.change-mode");
    }

    @Test
    void aSignalForTheEnvironmentIsRefusedWithTheReason() {
        Finding finding = findingOf(aLease().option("env", "true").option("change-mode", "signal"));

        assertThat(finding.reason()).isEqualTo(BAD_CONFIG);
        assertThat(finding.detail()).contains("held in the environment", "change-mode=restart");
    }

    @Test
    void aServiceWhoseTagsCouldNotBeReadIsUnknown() {
        assertThat(reasonsOf(aService().holding(aLease()).undescribed())).containsExactly(SOURCE_UNREACHABLE);
        assertThat(reasonsOf(aService().holding(aLease()).standalone())).isEmpty();
    }

    @Test
    void aHealthCheckThatHasNotPassedIsNotHealthy() {
        assertThat(aService()
                        .of(aTask().that(Task.Health.UNHEALTHY), aTask().that(Task.Health.UNKNOWN))
                        .judged()
                        .healthy())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"39, 0, 0", "40, 0, 1", "299, 300, 0", "300, 300, 1"})
    void aTaskWithoutAHealthCheckIsHealthyOnceItHasWarmedUp(int age, int grace, int healthy) {
        var service = aService()
                .withHealthGrace(seconds(grace))
                .of(aTask().withoutAHealthCheck().created(seconds(age)));

        assertThat(service.judged().healthy()).hasSize(healthy);
    }

    @ParameterizedTest
    @CsvSource({
        "stop, true, 239, 0",
        "stop, true, 240, 1",
        "stop, false, 1, 1",
        "redeploy, true, 1, 1",
        "daemon, true, 239, 0"
    })
    void betweenStopsALoadBalancerIsGivenTimeToFailANewTask(String how, boolean balanced, int age, int healthy) {
        var service = how.equals("daemon")
                ? aService().asDaemon()
                : aService().holding(aLease()).label("restart", how);
        service.withHealthGrace(seconds(60)).of(aTask().created(seconds(age)));

        assertThat((balanced ? service.behindALoadBalancer() : service).judged().healthy())
                .hasSize(healthy);
    }

    @Test
    void aServiceIsSteadyAtFullStrengthWithNothingRollingOut() {
        assertThat(aService().ofTasks(2).judged().steady()).isTrue();
        assertThat(aService().ofTasks(2).wanting(3).judged().steady()).isFalse();
        assertThat(aService().deploying().judged().steady()).isFalse();
        assertThat(aService().partlyListed().judged().steady()).isFalse();
    }

    @Test
    void standaloneTasksAreAsManyAsAreWanted() {
        JudgedService judged = aService()
                .standalone()
                .of(aTask().withoutAHealthCheck(), aTask())
                .judged();

        assertThat(judged.desired()).isEqualTo(2);
        assertThat(judged.steady()).isTrue();
    }

    @Test
    void aServicesOptionsAreListedOnceForAllItsTasks() {
        assertThat(aService().holding(aLease()).ofTasks(3).judged().options()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"3, '. Name'", "5, ' and 2 more. Name'"})
    void aWarningNamesThreeOfTheFilesThatAreNotWatched(int files, String end) {
        LoggedService service = withAClient(VaultUse.NONE)
                .reporting(IntStream.range(0, files)
                        .mapToObj(i -> new Receipt.File("/f" + i, null, null, List.of()))
                        .toArray(Receipt.File[]::new));
        service.tags.put("leasewatch.secret.db.file", "/db");

        assertThat(service.judgedAt(600).warnings()).singleElement().asString().contains(Words.quote("/f2") + end);
    }

    @Test
    void aDeletedSecretThatOnlyAFinishedContainerGotKeepsNewTasksFromStarting() {
        LoggedService service = withAClient(VaultUse.NONE)
                .running(ContainerDefinition.of(
                        "seed", "seed:1", false, Map.of(), Set.of(), Map.of("KEY", "/key"), null))
                .ended("seed")
                .login("t", 1, 86_400)
                .lease("t", 2, "one", 86_400);
        assertThat(service.judgedAt(600).findings()).isEmpty();

        service.answers.put(new Question.OfInjected("/key"), Answer.Absent.ofPath());

        assertThat(service.judgedAt(600).findings()).extracting(Finding::reason).containsExactly(Reason.SOURCE_DELETED);
    }

    @Test
    void aStaleTaskThatNeedsVaultToStartIsHeldWhileVaultIsDown() {
        LoggedService service = withAnAgent().login("t", 1, 86_400).lease("t", 2, "one", 600);
        service.answers.put(Question.VAULT_ITSELF, Answer.Unreachable.byFault("Vault is sealed"));

        JudgedService judged = service.serviceAt(590);

        assertThat(judged.unavailable()).containsOnlyKeys("(vault)");
        assertThat(judged.tasks().get(0).oldestStaleLoad()).isEqualTo(at(2));
    }

    @Test
    void aTargetThatIsStillBeingCheckedIsPending() {
        ObservedTask task = aService().holding(aKvSecret()).observed().tasks().get(0);

        assertThat(TaskHealth.ofDoubtful(task, Target.Health.PENDING)).isEqualTo(TaskHealth.CHECK_PENDING);
        assertThat(TaskHealth.ofDoubtful(task, Target.Health.UNKNOWN)).isEqualTo(TaskHealth.WARMING_UP);
    }

    @Test
    void aLeaseThatOnlyALabelNamesIsCheckedByTimeUnlessVaultIsSealed() {
        assertThat(Judging.secretOf(aLease().withoutTheHook().ofRole(days(1), days(30)))
                        .depth())
                .isEqualTo(Depth.TIME);
        assertThat(Judging.secretOf(aLease().withoutTheHook().unreachable()).depth())
                .isEqualTo(Depth.NONE);
    }
}
