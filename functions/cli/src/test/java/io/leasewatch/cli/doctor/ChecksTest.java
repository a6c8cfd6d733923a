package io.leasewatch.cli.doctor;

import static io.leasewatch.cli.report.Reports.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.cli.report.Reports;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.state.StackState;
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
        Check check =
                StackChecks.lastSweep(StackState.BLANK.swept(NOW.minusSeconds(secondsAgo), unfinished, OBSERVING), NOW);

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
}
