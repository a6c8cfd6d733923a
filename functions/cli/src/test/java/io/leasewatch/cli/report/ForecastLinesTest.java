package io.leasewatch.cli.report;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.audit.ForecastReport;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Advice;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ForecastLinesTest {
    private static Report withAForecastFor(String... services) {
        Report plain = Reports.of(Stream.of(services)
                .map(name -> Reports.fresh(name, name + "0123456789"))
                .toArray(TaskReport[]::new));
        List<ForecastReport> forecast = plain.tasks().stream()
                .map(task -> new ForecastReport(
                        task.cluster(),
                        task.service(),
                        task.taskArn(),
                        "payments",
                        Reports.NOW.plus(ofDays(3)),
                        "db",
                        "database/creds/api",
                        "the lease from database/creds/api will end",
                        "the stack is in observe mode",
                        "restart it yourself",
                        Advice.redeploy(new ServiceId(task.cluster(), task.service()))))
                .toList();
        return new Report(
                1,
                Reports.NOW,
                plain.account(),
                plain.region(),
                plain.summary(),
                plain.tasks(),
                List.of(),
                List.of(),
                null,
                plain.coverage(),
                "observe",
                List.of(),
                forecast);
    }

    @Test
    void theSummaryBeginsWithItAndSaysWhenItIsCutShort() {
        String summary = Reports.printed(screen -> Format.writeSummary(withAForecastFor("a", "b", "c", "d"), screen));

        assertThat(summary)
                .startsWith("WILL NEED A PERSON")
                .contains(
                        "in 3d", "observe mode", "--service=a --force-new-deployment --region us-east-1", "and 1 more");
    }

    @Test
    void itIsNarrowedWithTheServices() {
        Report narrowed = Selection.ofServices(withAForecastFor("a", "b"), List.of(ServiceName.parse("b")));

        assertThat(Need.coming(narrowed)).extracting(Need::service).containsExactly("b");
    }
}
