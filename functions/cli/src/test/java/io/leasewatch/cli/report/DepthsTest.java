package io.leasewatch.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.audit.Coverage;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What each format says of how deep the check went, and of how many tasks there are. */
class DepthsTest {
    private static final Report FLEET = report(
            List.of(
                    task("api", "a1", true, secret("db", "app", "source"), secret("routes", "app", "file")),
                    task("web", "w1", false, secret("DD_API_KEY", "datadog", "time"))),
            List.of(unwatched("web", "w1"), unwatched("static", "s1")));

    private static TaskReport.SecretReport secret(String name, String container, String depth) {
        return new TaskReport.SecretReport(
                name,
                container,
                "fresh",
                "confirmed",
                null,
                null,
                null,
                List.of(),
                depth,
                List.of("the rest of " + name),
                !container.equals("app"),
                false,
                false);
    }

    private static TaskReport task(String service, String id, boolean optedIn, TaskReport.SecretReport... secrets) {
        var plan = new TaskReport.PlanReport("none", null, null, null, null, false, null);
        return new TaskReport(
                "prod",
                service,
                "task/" + id,
                Instant.EPOCH,
                optedIn,
                "fresh",
                false,
                List.of(),
                plan,
                List.of(secrets),
                List.of(),
                List.of(),
                null,
                null,
                false,
                null);
    }

    private static Report.Unwatched unwatched(String service, String id) {
        return new Report.Unwatched("prod", service, "task/" + id, false, "app", Map.of(), null, null);
    }

    private static Report report(List<TaskReport> tasks, List<Report.Unwatched> unwatched) {
        return new Report(
                1,
                Instant.EPOCH,
                null,
                null,
                Report.Summary.of(tasks),
                tasks,
                unwatched,
                List.of(),
                null,
                Coverage.of(tasks, unwatched),
                null,
                List.of(),
                List.of());
    }

    private static String printed(Format format, Report report) {
        return Reports.printed(screen -> format.write(report, screen));
    }

    @Test
    void theTableHasARowForEachDepthAndTotalsThatAddUp() {
        assertThat(printed(Format.TABLE, FLEET))
                .containsPattern("prod/api +fresh +1 +db +source\n +routes +file\n")
                .contains("3 tasks: 1 watched, 1 not watched but checked, 1 neither watched nor checked")
                .contains("3 secrets: 1 checked with Vault")
                .contains("2 fresh; 1 task not checked");
    }

    @Test
    void thePageAndTheCsvSaySoToo() {
        assertThat(printed(Format.HTML, FLEET))
                .contains("<b>2</b> tasks fresh", "<b>1</b> task not checked", "Coverage of 3 tasks", ">1 watched<");
        assertThat(printed(Format.CSV, FLEET)).contains(",depth,unchecked", ",file,the rest of routes");
    }

    @Test
    void explainSaysWhatWasNotCheckedAndPointsOutASidecarsSecret() {
        assertThat(Reports.printed(screen -> new Explanation(FLEET, screen).print(false)))
                .contains("unchecked the rest of routes", "label datadog with leasewatch.ignore=true")
                .doesNotContain("it holds what its sources have", "label app with");
    }
}
