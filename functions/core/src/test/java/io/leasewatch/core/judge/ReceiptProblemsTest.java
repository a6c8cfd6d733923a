package io.leasewatch.core.judge;

import static io.leasewatch.core.finding.Reason.BAD_CONFIG;
import static io.leasewatch.core.finding.Reason.LEASE_GONE;
import static io.leasewatch.core.finding.Reason.NO_EVIDENCE;
import static io.leasewatch.core.finding.Reason.SOURCE_CHANGED;
import static io.leasewatch.core.finding.Reason.SOURCE_UNREACHABLE;
import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aFile;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aStaticRole;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.fixture.Fixtures.seconds;
import static io.leasewatch.core.judge.Judging.findingOf;
import static io.leasewatch.core.judge.Judging.reasonsOf;
import static io.leasewatch.core.judge.Judging.taskOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.fixture.TaskFixture;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.OrderReport;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Render;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReceiptProblemsTest {
    private static ServiceFixture aLeaseIn(TaskFixture task) {
        return aService().holding(aLease()).of(task);
    }

    private static TaskFixture reportingOnly(Render render) {
        return aTask().reporting(
                        file -> new Receipt.File(file.path(), render, new Load("-", render, false, false), List.of()));
    }

    @Test
    void aMissingReceiptIsNoEvidence() {
        assertThat(reasonsOf(aLeaseIn(aTask().withoutAReceipt()))).containsExactly(NO_EVIDENCE);
        assertThat(reasonsOf(aLeaseIn(aTask().withoutAReceipt().withReporter(false))))
                .containsExactly(NO_EVIDENCE);
    }

    @Test
    void aMissingReceiptDoesNotHideAChangeThatCanBeInferred() {
        var service = aService().holding(aKvSecret().labelledWithItsPath().written(minutes(1)));

        assertThat(reasonsOf(service.of(aTask().withoutAReceipt()))).containsExactly(SOURCE_CHANGED, NO_EVIDENCE);
    }

    @Test
    void noReceiptIsExpectedOfATaskWithPathsAndNoReporter() {
        var task = aTask().withoutAReceipt().withReporter(false);

        assertThat(reasonsOf(
                        aService().holding(aKvSecret().labelledWithItsPath()).of(task)))
                .isEmpty();
    }

    @Test
    void nothingIsInferredInPlaceOfAReceiptThatCouldNotBeRead() {
        var task = aTask().filed(filed -> new ReceiptStatus.Unread("the table is throttled"));
        var service = aService().holding(aKvSecret().labelledWithItsPath().written(minutes(1)));

        assertThat(reasonsOf(service.of(task))).containsExactly(SOURCE_UNREACHABLE);
    }

    @Test
    void anUnreadTableBlindsOnlyTheSecretsThatDependOnIt() {
        var service = aService()
                .holding(
                        aFile(),
                        aKvSecret().withoutTheHook().written(minutes(1)).option("change-mode", "signal"),
                        aStaticRole().withoutTheHook().rotated(minutes(1)))
                .of(aTask().filed(filed -> new ReceiptStatus.Unread("the table is throttled")));

        assertThat(taskOf(service).findings())
                .extracting(finding -> finding.key().toString())
                .containsExactly("app source-unreachable", "config source-unreachable", "static source-changed");
    }

    @Test
    void aRejectedReceiptIsBadConfig() {
        Finding finding =
                findingOf(aLeaseIn(aTask().filed(filed -> new ReceiptStatus.Rejected("is not a JSON object"))));

        assertThat(finding.reason()).isEqualTo(BAD_CONFIG);
        assertThat(finding.detail()).isEqualTo("the receipt is not a JSON object");
    }

    @Test
    void aBadMessageAfterAGoodOneDoesNotTurnStaleIntoFresh() {
        var task = aTask().filed(filed -> new ReceiptStatus.Filed(filed.receipt(), filed.sentAt(), "is empty"));

        assertThat(reasonsOf(aService().holding(aLease().revoked()).of(task))).containsExactly(LEASE_GONE, BAD_CONFIG);
    }

    @Test
    void aReporterIsSilentAfterTwoHeartbeatsAndAMinute() {
        assertThat(reasonsOf(aLeaseIn(aTask().lastHeardFrom(minutes(121))))).isEmpty();
        assertThat(reasonsOf(aLeaseIn(aTask().lastHeardFrom(minutes(122))))).containsExactly(NO_EVIDENCE);
    }

    @Test
    void theLastLeasesOfAStoppedReporterAreStillJudged() {
        assertThat(reasonsOf(aService().holding(aLease().revoked()).of(aTask().whoseReporterStopped())))
                .containsExactly(LEASE_GONE, NO_EVIDENCE);
    }

    @Test
    void aFileThatTheReceiptLacksGetsTheNearestName() {
        assertThat(findingOf(aService().holding(aLease().option("file", "/secrets/bd")))
                        .detail())
                .endsWith("did you mean \"/secrets/db\"?");
    }

    @Test
    void aFileThatWasNeverRenderedPointsAtTheAgent() {
        var task = aTask().reporting(file -> new Receipt.File(file.path(), null, null, List.of()));

        assertThat(findingOf(aLeaseIn(task)).detail())
                .isEqualTo("/secrets/db has never been rendered; check the Agent's log");
    }

    @Test
    void anEmptyReceiptNamesBothOfItsCauses() {
        var task = aTask().filed(filed -> new ReceiptStatus.Filed(
                new Receipt(2, hours(1), null, null, List.of(), null, OrderReport.NONE), NOW, null));

        assertThat(findingOf(aLeaseIn(task)).detail()).contains("LEASEWATCH_FILES matches none", "128 KiB");
    }

    @Test
    void sourcesThatDoNotMatchTheFileAreNoEvidence() {
        Finding finding = findingOf(aLeaseIn(reportingOnly(Render.of("c".repeat(64), NOW, null, null))));

        assertThat(finding.reason()).isEqualTo(NO_EVIDENCE);
        assertThat(finding.detail()).startsWith("/secrets/db.sources does not match");
    }

    @Test
    void sourcesThatCannotBeReadAreBadConfig() {
        Finding finding = findingOf(aLeaseIn(reportingOnly(Render.of("c".repeat(64), NOW, null, "line 1 is wrong"))));

        assertThat(finding.reason()).isEqualTo(BAD_CONFIG);
        assertThat(finding.detail()).isEqualTo("/secrets/db.sources: line 1 is wrong");
    }

    @Test
    void aNewTasksFirstReceiptIsAwaitedForTwoMinutes() {
        assertThat(awaited(aLeaseIn(aTask().created(seconds(119)).withoutAReceipt())))
                .isTrue();
        assertThat(awaited(aLeaseIn(aTask().created(seconds(120)).withoutAReceipt())))
                .isFalse();
        assertThat(awaited(aLeaseIn(aTask().created(seconds(1))))).isFalse();
        assertThat(awaited(
                        aLeaseIn(aTask().created(seconds(1)).withoutAReceipt().withReporter(false))))
                .isFalse();
        assertThat(awaited(aService()
                        .holding(aLease().withoutTheHook())
                        .of(aTask().created(seconds(1)).withReporter(true))))
                .isFalse();
    }

    private static boolean awaited(ServiceFixture service) {
        return taskOf(service).awaitsReceipt(NOW);
    }
}
