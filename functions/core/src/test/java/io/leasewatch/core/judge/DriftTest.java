package io.leasewatch.core.judge;

import static io.leasewatch.core.finding.Reason.RENDER_DRIFT;
import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aCertificate;
import static io.leasewatch.core.fixture.Fixtures.aFile;
import static io.leasewatch.core.fixture.Fixtures.aKvSecret;
import static io.leasewatch.core.fixture.Fixtures.aLease;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.days;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.in;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.fixture.Fixtures.seconds;
import static io.leasewatch.core.judge.Judging.findingOf;
import static io.leasewatch.core.judge.Judging.reasonsOf;
import static io.leasewatch.core.judge.Judging.secretOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.Render;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class DriftTest {
    @Test
    void aFileWithNoVaultSourceIsFreshWhileItIsWhatWasLoaded() {
        assertThat(reasonsOf(aFile())).isEmpty();
    }

    @Test
    void aRewrittenFileIsStaleAndReadyForAReload() {
        JudgedSecret secret = secretOf(aFile().renderedAgain(minutes(1)));

        assertThat(secret.findings())
                .containsExactly(Finding.of(
                        "config",
                        RENDER_DRIFT,
                        Evidence.CONFIRMED,
                        "/secrets/config was rendered again after it was loaded",
                        new Due(null, null, ago(minutes(1)), null, false, null),
                        null));
        assertThat(secret.renderBy()).isNull();
        assertThat(secret.reissued()).isFalse();
        assertThat(secret.deferrable()).isFalse();
    }

    @Test
    void aTasksFastClockCannotPutTheChangeInTheFuture() {
        assertThat(findingOf(aFile().renderedAgain(hours(-1))).due().changedAt())
                .isEqualTo(NOW);
    }

    @Test
    void aFileThatChangedBackMayHaveBeenReadInBetween() {
        assertThat(findingOf(aFile().changedAndChangedBack(minutes(1))).detail())
                .contains("changed back");
    }

    @Test
    void anAppThatNotesNoLoadIsTakenToHoldTheFirstRender() {
        assertThat(findingOf(aFile().unwrapped().renderedAgain(minutes(1))).evidence())
                .isEqualTo(Evidence.INFERRED);
    }

    @Test
    void aSignalCoversOnlyTheRenderBeforeIt() {
        assertThat(reasonsOf(aFile().renderedAgain(minutes(2)).signalled(minutes(1))))
                .isEmpty();
        assertThat(findingOf(aFile().renderedAgain(minutes(1)).signalled(minutes(2)))
                        .evidence())
                .isEqualTo(Evidence.DELIVERED);
    }

    @Test
    void aNewLeaseCanWaitUntilTheLoadedOneNearsItsPresentExpiry() {
        JudgedSecret secret = secretOf(aLease().expiringIn(hours(5)).renderedAgain(seconds(20)));
        Instant actBy = in(hours(5).minusMinutes(15));

        assertThat(secret.staleFindings())
                .extracting(Finding::due)
                .containsExactly(new Due(in(hours(5)), actBy, ago(seconds(20)), null, true, null));
        assertThat(secret.actBy()).isEqualTo(actBy);
        assertThat(secret.deferrable()).isTrue();
        assertThat(secret.reissued()).isTrue();
    }

    @Test
    void aMonthlyCertificateThatIsIssuedHourlyCanWaitTheMonth() {
        JudgedSecret secret = secretOf(aCertificate().expiringIn(days(30)).renderedAgain(minutes(1)));

        assertThat(secret.deferrable()).isTrue();
        assertThat(secret.actBy()).isEqualTo(in(days(30).minusMinutes(15)));
    }

    @Test
    void nothingWaitsWhenTheLabelSaysChanged() {
        assertThat(secretOf(aLease().renderedAgain(minutes(1)).option("when", "changed"))
                        .deferrable())
                .isFalse();
    }

    @Test
    void nothingWaitsOnceTheLoadedLeaseIsGoneOrCannotBeSeen() {
        JudgedSecret gone = secretOf(aLease().revoked().renderedAgain(minutes(1)));

        assertThat(gone.deferrable()).isFalse();
        assertThat(gone.renderBy()).as("the file has a good lease").isNull();
        assertThat(secretOf(aLease().unreachable().renderedAgain(minutes(1))).deferrable())
                .isFalse();
    }

    @Test
    void theSoonestOfSeveralReplacedCredentialsSetsTheTime() {
        var file = aFile(
                aLease().expiringIn(hours(5)).renderedAgain(minutes(1)),
                aLease().named("other").expiringIn(hours(1)),
                aCertificate().expiringIn(hours(3)).renderedAgain(minutes(1)));

        assertThat(findingOf(file).due().deadline()).isEqualTo(in(hours(3)));
    }

    @Test
    void aChangeBesideALeaseOrCertificateThatStayedIsNoReissue() {
        assertThat(findingOf(aFile(aLease(), aCertificate()).renderedAgain(minutes(1)))
                        .due()
                        .reissued())
                .isFalse();
    }

    @Test
    void aNewLeaseDoesNotHideANewKvVersionInTheSameFile() {
        JudgedSecret secret = secretOf(aFile(
                aLease().renderedAgain(minutes(1)),
                aKvSecret().written(minutes(2)).renderedAgain(minutes(1))));

        assertThat(secret.deferrable()).isFalse();
        assertThat(secret.reissued()).isFalse();
    }

    @Test
    void aRenderWhoseSourcesAreNotKnownIsNoReissue() {
        var task = aTask().reporting(file ->
                new Receipt.File(file.path(), Render.of("b".repeat(64), NOW, null, null), file.first(), file.loads()));

        assertThat(findingOf(aService().holding(aLease()).of(task)).due().reissued())
                .isFalse();
    }
}
