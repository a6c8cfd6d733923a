package io.leasewatch.cli.report;

import static io.leasewatch.cli.report.Reports.expiring;
import static io.leasewatch.cli.report.Reports.fresh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.core.UserError;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.scan.Gap;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectionTest {
    private final Report report = Reports.of(expiring("billing", "0a1b2c3d4e", 4), fresh("web", "ffee001122"));

    @ParameterizedTest
    @ValueSource(strings = {"web", "prod/web", "arn:aws:ecs:us-east-1:123456789012:service/prod/web"})
    void aServiceFilterDecidesTheExitCode(String name) {
        Report web = Selection.ofServices(report, List.of(ServiceName.parse(name)));

        assertThat(web.tasks()).extracting(TaskReport::service).containsExactly("web");
        assertThat(web.exitCode()).isZero();
    }

    @Test
    void aVerdictFilterHidesTasksButNoProblem() {
        Report shown = Selection.showing(report, List.of(Verdict.FRESH));

        assertThat(shown.tasks()).extracting(TaskReport::service).containsExactly("web");
        assertThat(shown.exitCode()).isOne();
    }

    @Test
    void aMisspeltServiceIsAMistakeAndNotACleanAudit() {
        assertThatThrownBy(() -> Selection.ofServices(report, List.of(ServiceName.parse("biling"))))
                .hasMessageContaining("did you mean billing?");
        assertThatThrownBy(() -> Selection.ofServices(report, List.of(ServiceName.parse("test/web"))))
                .isInstanceOf(UserError.class);
    }

    @Test
    void aServiceThatMayLieInAGapIsNotCalledAbsent() {
        Report partial = Reports.of(report.tasks(), List.of(), List.of(new Gap("test", "AWS is throttling")));

        assertThatThrownBy(() -> Selection.ofServiceOrTask(partial, "search"))
                .hasMessageContaining("AWS is throttling");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "billing",
                "prod/billing",
                "0a1b2c",
                "0a1b2c3d4e",
                "arn:aws:ecs:us-east-1:123456789012:task/prod/0a1b2c3d4e"
            })
    void explainTakesAServiceOrATaskInAnySpelling(String subject) {
        assertThat(Selection.ofServiceOrTask(report, subject).tasks())
                .extracting(TaskReport::service)
                .containsExactly("billing");
    }

    @Test
    void aTaskThatHasGoneIsLookedForInTheHistory() {
        assertThatThrownBy(() -> Selection.ofServiceOrTask(report, "123456abcdef"))
                .hasMessageContaining("leasewatch history");
    }
}
