package io.leasewatch.cli.doctor;

import static io.leasewatch.cli.report.Reports.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.cli.report.Reports;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.state.StackState;
import io.leasewatch.core.text.Json;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChecksTest {
    private static final Settings OBSERVING = new Settings(List.of(), false, 5, Set.of(), List.of(), null);

    @ParameterizedTest
    @CsvSource({"40,,OK,observe mode", "900,,FAIL,15m ago", "40,prod,WARN,SweepTimeout"})
    void judgesTheLastSweep(int secondsAgo, String unfinished, Check.Status status, String detail) {
        Check check = StackChecks.lastSweep(
                StackState.BLANK.swept(NOW.minusSeconds(secondsAgo), OBSERVING), unfinished != null, NOW);

        assertThat(check.status()).isEqualTo(status);
        assertThat(check.detail()).contains(detail);
    }

    @Test
    void aDeniedCallOrSourceFailsWithItsFixOnceHoweverManyTasksItConcerns() {
        String denied = "Vault denies read on secret/metadata/api; add it to leasewatch's policy";
        Report report = Reports.of(
                List.of(
                        Reports.unknown("api", "1", "source-unreachable", denied),
                        Reports.unknown("web", "2", "source-unreachable", denied)),
                List.of(),
                List.of(new Gap("test", "AWS denies ecs:ListTasks")));

        assertThat(TrialAudit.checks(report, "you"))
                .containsExactly(
                        Check.fail("rights", "you, in test: AWS denies ecs:ListTasks"),
                        Check.fail("sources", "prod/api, prod/web: " + denied));
    }

    @Test
    void doesNotVouchForSourcesThatWereNeverAsked() {
        assertThat(TrialAudit.checks(Reports.of(), "you"))
                .extracting(Check::status)
                .containsExactly(Check.Status.OK, Check.Status.WARN);
    }

    @Test
    void advisesTheOneTagWhenNothingIsWatched() {
        assertThat(TrialAudit.checks(Reports.of(), "you").get(1).detail())
                .contains("leasewatch.change-mode=restart", "Vault's log");
    }

    @ParameterizedTest
    @CsvSource({"40,OK,40s ago", "3600,WARN,check the audit device", ",WARN,no entry has arrived"})
    void judgesTheAgeOfVaultsLog(Integer secondsAgo, Check.Status status, String detail) {
        Check check = VaultLogChecks.newest(secondsAgo == null ? null : NOW.minusSeconds(secondsAgo), NOW);

        assertThat(check.status()).isEqualTo(status);
        assertThat(check.detail()).contains(detail);
    }

    @ParameterizedTest
    @CsvSource({"disabled,0", "unknown,0", "primary,1", "secondary,1"})
    void warnsOfPerformanceReplication(String mode, int warnings) {
        var health = Json.MAPPER.createObjectNode().put("sealed", false).put("replication_performance_mode", mode);

        assertThat(VaultChecks.health(health))
                .filteredOn(check -> check.status() == Check.Status.WARN)
                .hasSize(warnings);
    }

    @Test
    void warnsOfAStackOfAnotherVersion() {
        assertThat(StackChecks.versions("0.1.0", "0.2.0"))
                .isEqualTo(Check.warn(
                        "version", "the stack is 0.1.0, and the command line is 0.2.0; upgrade the older one"));
    }
}
