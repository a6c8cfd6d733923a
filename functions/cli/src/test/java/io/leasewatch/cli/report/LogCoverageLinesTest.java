package io.leasewatch.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.audit.Coverage;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.finding.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LogCoverageLinesTest {
    @Test
    void countsTheTasksThatTheLogDoesNotCoverEvenWhenTheyAreNotListed() {
        List<Report.Unwatched> tasks = new ArrayList<>();
        for (String word : List.of("covered", "too-old", "too-old", "no-aws-login")) {
            tasks.add(new Report.Unwatched("prod", "api", "task/" + tasks.size(), true, "app", Map.of(), word, null));
        }
        var report = new Report(
                1,
                Instant.EPOCH,
                null,
                null,
                new Report.Summary(0, 0, 0, 0),
                List.of(),
                tasks,
                List.of(),
                null,
                Coverage.of(List.of(), tasks),
                null,
                List.of(),
                List.of());

        assertThat(LogCoverageLines.of(Selection.showing(report, List.of(Verdict.STALE))))
                .satisfiesExactly(
                        line -> assertThat(line).isEqualTo("Vault's log covers 1 of 4 tasks. Not covered:"),
                        line -> assertThat(line).contains("2 too-old", "before the log begins"),
                        line -> assertThat(line).contains("1 no-aws-login", "AppRole"));
    }
}
