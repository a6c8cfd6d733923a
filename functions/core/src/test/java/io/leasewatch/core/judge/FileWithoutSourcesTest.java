package io.leasewatch.core.judge;

import static io.leasewatch.core.finding.Reason.CERT_EXPIRING;
import static io.leasewatch.core.finding.Reason.NO_EVIDENCE;
import static io.leasewatch.core.finding.Reason.RENDER_DRIFT;
import static io.leasewatch.core.fixture.Fixtures.NOW;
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
import static io.leasewatch.core.judge.Judging.taskOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fixture.SecretFixture;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.fixture.TaskFixture;
import io.leasewatch.core.receipt.FileCertificate;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.OrderReport;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.receipt.RenderDetails;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Files that a team's own template renders, with no sources file beside them. */
class FileWithoutSourcesTest {

    private static ServiceFixture besideAnAgent(SecretFixture<?> secret) {
        return aService().holding(secret).of(aTask().withAnAgent());
    }

    private static FileCertificate leaf(Instant from, Instant to) {
        return new FileCertificate("0a", from, to, false);
    }

    private static FileCertificate authority(Instant to) {
        return new FileCertificate("0b", ago(days(900)), to, true);
    }

    /** Its file was rendered an hour ago. */
    private static TaskFixture containing(FileCertificate... certificates) {
        return aTask().reporting(file -> {
            Render was = file.rendered();
            var render = new Render(
                    was.digest(),
                    was.at(),
                    was.origins(),
                    null,
                    List.of(),
                    List.of(certificates),
                    false,
                    RenderDetails.NONE);
            return new Receipt.File(file.path(), render, new Load("-", render, false, false), List.of());
        });
    }

    private static ServiceFixture aFileWith(FileCertificate... certificates) {
        return aService().holding(aFile()).of(containing(certificates));
    }

    @Test
    void besideAnAgentItIsNoEvidenceAndTheMessageGivesEachFix() {
        Finding finding = findingOf(besideAnAgent(aFile()));

        assertThat(finding.reason()).isEqualTo(NO_EVIDENCE);
        assertThat(finding.detail())
                .contains(
                        "/secrets/config has no sources file",
                        "leasewatch.secret.config.vault",
                        "leasewatch.secret.config.sources=none");
    }

    @Test
    void itsDriftIsStillStale() {
        assertThat(reasonsOf(besideAnAgent(aFile().renderedAgain(minutes(1)))))
                .containsExactly(RENDER_DRIFT, NO_EVIDENCE);
    }

    @Test
    void itIsFreshWhenALabelSaysThatDriftIsAllThereIs() {
        assertThat(reasonsOf(besideAnAgent(aFile().option("sources", "none")))).isEmpty();
        assertThat(reasonsOf(
                        besideAnAgent(aFile()).label("secret.config.file", null).label("sources", "none")))
                .isEmpty();
    }

    @Test
    void aCertificateInItIsJudgedByItsOwnExpiry() {
        Finding finding = findingOf(aFileWith(leaf(ago(hours(1)), in(minutes(10)))));

        assertThat(finding.reason()).isEqualTo(CERT_EXPIRING);
        assertThat(finding.due().deadline()).isEqualTo(in(minutes(10)));
        assertThat(finding.due().actBy()).isEqualTo(ago(minutes(5)));
        assertThat(reasonsOf(aFileWith(leaf(ago(hours(1)), in(minutes(16)))))).isEmpty();
    }

    @Test
    void soIsACertificateThatIsKeptInKv() {
        assertThat(reasonsOf(aService().holding(aKvSecret()).of(containing(leaf(ago(days(90)), ago(minutes(1)))))))
                .containsExactly(CERT_EXPIRING);
    }

    @Test
    void aBackdatedCertificateIsNotStaleWhenNew() {
        var task = containing(leaf(ago(hours(1)), in(minutes(5)))).created(seconds(1));

        assertThat(reasonsOf(aService().holding(aFile()).of(task))).isEmpty();
    }

    @Test
    void aNewTaskThatGotTheSameOldCertificateIsStaleToo() {
        var task = containing(leaf(ago(days(90)), in(minutes(5)))).created(seconds(1));

        assertThat(reasonsOf(aService().holding(aFile()).of(task))).containsExactly(CERT_EXPIRING);
    }

    @Test
    void authoritiesAloneAreGoodUntilTheLastOfThemEnds() {
        assertThat(reasonsOf(aFileWith(authority(ago(days(1)))))).containsExactly(CERT_EXPIRING);
        assertThat(reasonsOf(aFileWith(authority(ago(days(1))), authority(in(days(900))))))
                .isEmpty();
    }

    @Test
    void anAuthorityIsDueByItsOwnEndThoughItsLeafLastsLonger() {
        var leaf = leaf(ago(hours(1)), in(days(30)));

        assertThat(taskOf(aFileWith(leaf, authority(in(days(2000))))).findings())
                .isEmpty();
        assertThat(taskOf(aFileWith(leaf, authority(in(minutes(5))))).findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.reason()).isEqualTo(Reason.CERT_EXPIRING);
                    assertThat(finding.detail()).contains("CA");
                });
    }

    @Test
    void anEmptyReceiptSaysWhatTheHookSaid() {
        var task = aTask().filed(filed -> new ReceiptStatus.Filed(
                new Receipt(2, hours(1), null, null, List.of(), "the state volume is full", OrderReport.NONE),
                NOW,
                null));

        assertThat(findingOf(aService().holding(aLease()).of(task)).detail()).contains("the state volume is full");
    }
}
