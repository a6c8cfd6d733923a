package io.leasewatch.core.judge;

import static io.leasewatch.core.fixture.LoggedService.withAnAgent;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fixture.LoggedService;
import io.leasewatch.core.vaultlog.LogCoverage;
import io.leasewatch.core.vaultlog.SampleLog;
import org.junit.jupiter.api.Test;

/** A log that has lost something never makes a task fresh. */
class BrokenLogTest {
    private final LoggedService service = withAnAgent()
            .written(-100, "x")
            .login("t", 1, 86_400)
            .lease("t", 2, "one", 86_400)
            .read("t", 3, "x");

    private void assertUncovered(LogCoverage why, long time) {
        JudgedTask task = service.judgedAt(time);
        assertThat(task.verdict()).isEqualTo(Verdict.UNKNOWN);
        assertThat(task.observed().log().coverage()).isEqualTo(why);
    }

    @Test
    void aWholeLogCoversItsTask() {
        assertThat(service.judgedAt(600).verdict()).isEqualTo(Verdict.FRESH);
    }

    @Test
    void anEntryThatWasCutAnywhereAfterItsCallerLeavesTheTaskUncovered() {
        String whole = service.lines.remove(service.lines.size() - 1);
        for (int length = whole.indexOf("role_id"); length < whole.length(); length += 7) {
            service.lines.add(whole.substring(0, length));
            assertUncovered(LogCoverage.CUT_ENTRY, 600);
            assertThat(SampleLog.reduce(service.lines).cut()).isOne();
            service.lines.remove(service.lines.size() - 1);
        }
    }

    @Test
    void aLineOfTheServersOwnLogIsNoCutEntry() {
        service.lines.add("2026-12-25T12:00:00Z [ERROR] core: failed to audit response: {error");

        assertThat(SampleLog.reduce(service.lines).cut()).isZero();
        assertThat(service.judgedAt(600).verdict()).isEqualTo(Verdict.FRESH);
    }

    @Test
    void aLoginHoursAfterTheStartIsNotTheFirst() {
        service.lines.removeIf(line -> line.contains("aws-app/"));
        service.login("again", 21_600, 86_400).lease("again", 21_601, "two", 86_400);
        assertUncovered(LogCoverage.LATE_LOGIN, 22_000);

        service.tags.put("leasewatch.holds", "latest");
        assertThat(service.judgedAt(22_000).verdict()).isEqualTo(Verdict.FRESH);
    }

    @Test
    void aDeviceThatLeavesOutTheResponsesDataCoversNothing() {
        service.lines.replaceAll(
                line -> line.replaceFirst("\"response\":\\{\"data\":\\{\"data.*?\\d}},", "\"response\":{"));

        assertUncovered(LogCoverage.DATA_EXCLUDED, 600);
    }
}
