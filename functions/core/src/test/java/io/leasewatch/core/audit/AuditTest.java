package io.leasewatch.core.audit;

import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.anInjectedSecret;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.text.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AuditTest {
    private static ServiceFixture fresh(String name) {
        return aService().named(name).holding(aLease());
    }

    private static ServiceFixture unknown(String name) {
        return aService().named(name).holding(aKvSecret().deleted());
    }

    private static ServiceFixture ending(String name, Duration left) {
        return aService().named(name).holding(aLease().expiringIn(left));
    }

    @Test
    void theJsonKeepsItsContract() {
        String expected = """
                {"schema": 1, "generatedAt": "2026-01-07T12:00:00Z", "account": "123456789012", "region": "us-east-1",
                 "summary": {"fresh": 0, "stale": 1, "unknown": 0, "atRisk": 0}, "mode": null,
                 "tasks": [{"cluster": "prod", "service": "api", "taskArn": "arn:aws:ecs:us-east-1:123456789012:task/prod/api-1",
                   "account": "123456789012", "region": "us-east-1",
                   "createdAt": "2026-01-07T11:00:00Z", "optedIn": true, "verdict": "stale", "atRisk": false,
                   "findings": [{"secret": "db", "reason": "lease-expiring", "evidence": "confirmed",
                     "deadline": "2026-01-07T12:02:00Z", "actBy": "2026-01-07T11:47:00Z",
                     "detail": "the lease from database/creds/app is overdue for renewal"}],
                   "plan": {"action": "redeploy", "heldBy": null, "until": null, "why": null, "advice": null, "command": null},
                   "secrets": [{"name": "db", "container": "app", "verdict": "stale", "evidence": "confirmed", "file": "/secrets/db",
                     "rendered": {"digest": "aaaaaaaaaaaa", "at": "2026-01-07T11:00:00Z"},
                     "loaded": {"digest": "aaaaaaaaaaaa", "at": "2026-01-07T11:00:00Z"},
                     "sources": [{"kind": "lease", "source": "database/creds/app", "state": "valid until 2026-01-07T12:02:00Z",
                       "held": "the lease of 2026-01-06T12:02:00Z", "expiresAt": "2026-01-07T12:02:00Z", "ceiling": null}],
                     "depth": "source", "sidecar": false, "outsideVault": false,
                     "unchecked": ["whether the lease's user was removed outside Vault",
                       "when the lease reaches its max_ttl; that shows only once a renewal is short or late"]}],
                   "warnings": ["a restart would ship new code if one of these tags has moved, which is not checked: \
                registry.example/app:1.0.0, leasewatch-hook:1.0.0 (only images in a private ECR registry are checked)"], "ignored": [], "usesVault": false,
                   "restart": {"action": "redeploy", "why": "each image is pinned, has not moved, or names one release"}}],
                 "coverage": {"watched": 1, "unwatched": 0, "auditedOnly": 0, "depth": {"source": 1, "file": 0, "time": 0, "none": 0}},
                 "unwatched": [], "gaps": [], "forecast": []}""";

        assertThat(Json.tree(Json.write(Audits.of(ending("api", minutes(2)))))).isEqualTo(Json.tree(expected));
    }

    @Test
    void tellsObserveModeFromAPause() {
        Report report = Audits.of(
                new Settings(List.of(), false, 5, Set.of(), List.of(), null), Set.of(), ending("api", minutes(2)));
        TaskReport.PlanReport plan = report.tasks().get(0).plan();

        assertThat(Pages.join(List.of(Pages.page(report, null, 100_000))).mode())
                .isEqualTo("observe");
        assertThat(report.summary().atRisk()).isOne();
        assertThat(plan.observeMode()).isTrue();
    }

    @Test
    void aReportSurvivesBeingSentAsJson() throws IOException {
        Report report = Audits.of(
                Set.of("test"),
                ending("a", minutes(2)).deploying(),
                unknown("b"),
                aService(),
                fresh("c").inCluster("test"));

        assertThat(Json.MAPPER.readValue(Json.write(report), Report.class)).isEqualTo(report);
    }

    @Test
    void listsEveryWatchedTaskMostUrgentFirst() {
        Report report = Audits.of(fresh("a"), unknown("b"), ending("c", minutes(9)), ending("d", minutes(2)));

        assertThat(report.tasks()).extracting(TaskReport::service).containsExactly("d", "c", "b", "a");
        assertThat(report.tasks())
                .extracting(task -> task.plan().action())
                .containsExactly("redeploy", "redeploy", "none", "none");
        assertThat(report.summary()).isEqualTo(new Report.Summary(1, 2, 1, 0));
    }

    @Test
    void noRestartIsPlannedWhileAnotherSecretOfTheTaskIsDeleted() {
        TaskReport task = Audits.of(
                        ending("api", minutes(2)).holding(aKvSecret().deleted()))
                .tasks()
                .get(0);

        assertThat(task.findings())
                .extracting(TaskReport.FindingReport::reason)
                .containsExactly("lease-expiring", "source-deleted");
        assertThat(task.plan().heldBy()).isEqualTo("source-unavailable");
        assertThat(task.atRisk()).isTrue();
    }

    @Test
    void exitsWithZeroOnlyIfSomethingIsWatchedAndAllOfItIsKnownToBeFresh() {
        assertThat(Audits.of(fresh("a")).exitCode()).isEqualTo(0);
        assertThat(Audits.of(unknown("a"), ending("b", minutes(1))).exitCode()).isEqualTo(1);
        assertThat(Audits.of(fresh("a"), unknown("b")).exitCode()).isEqualTo(3);
        assertThat(Audits.of(aService()).exitCode()).isEqualTo(3);
        assertThat(Audits.of(Set.of("test"), fresh("a"), fresh("b").inCluster("test"))
                        .exitCode())
                .isEqualTo(3);
    }

    @Test
    void failsIfNothingOfEcsCanBeRead() {
        assertThatThrownBy(() -> Audits.of(Set.of("prod"), fresh("a")))
                .isInstanceOf(Unavailable.class)
                .hasMessage("ecs:ListTasks is denied");
    }

    @Test
    void listsLikelyVaultUsersFirstAmongTheUnwatchedWithTheLabelToAdd() {
        Report report = Audits.of(
                aService().named("a").standalone(), aService().named("b").withVariable("VAULT_ADDR"), fresh("c"));

        assertThat(report.unwatched())
                .extracting(Report.Unwatched::service, Report.Unwatched::usesVault)
                .containsExactly(tuple("b", true), tuple(null, false));
        assertThat(report.unwatched().get(0).labels()).containsOnlyKeys("leasewatch.secret.NAME.vault");
    }

    @Test
    void judgesInjectedSecretsWithNoLabelsAndPlansNothingForThem() {
        var rotated = new Answer.Current("/prod/api-key", "2", "", ago(minutes(5)), ago(minutes(5)), false, false);

        Report report = Audits.of(aService().holding(anInjectedSecret().answered(rotated)));

        assertThat(report.tasks())
                .extracting(
                        TaskReport::verdict,
                        TaskReport::optedIn,
                        task -> task.plan().action())
                .containsExactly(tuple("stale", false, "none"));
        assertThat(report.unwatched().get(0).labels()).isEqualTo(Map.of("leasewatch.change-mode", "restart"));
    }
}
