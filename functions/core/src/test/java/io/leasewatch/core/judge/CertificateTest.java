package io.leasewatch.core.judge;

import static io.leasewatch.core.finding.Reason.CERT_EXPIRING;
import static io.leasewatch.core.finding.Reason.CERT_REVOKED;
import static io.leasewatch.core.finding.Reason.NO_EVIDENCE;
import static io.leasewatch.core.finding.Reason.SOURCE_DELETED;
import static io.leasewatch.core.finding.Reason.SOURCE_UNREACHABLE;
import static io.leasewatch.core.fixture.Fixtures.aCertificate;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.aTask;
import static io.leasewatch.core.fixture.Fixtures.ago;
import static io.leasewatch.core.fixture.Fixtures.days;
import static io.leasewatch.core.fixture.Fixtures.hours;
import static io.leasewatch.core.fixture.Fixtures.in;
import static io.leasewatch.core.fixture.Fixtures.minutes;
import static io.leasewatch.core.fixture.Fixtures.seconds;
import static io.leasewatch.core.judge.Judging.findingOf;
import static io.leasewatch.core.judge.Judging.readingOf;
import static io.leasewatch.core.judge.Judging.reasonsOf;
import static io.leasewatch.core.judge.Judging.secretOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.source.Answer;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class CertificateTest {
    @Test
    void isFreshUntilTheLeadTime() {
        CredentialCheck check = readingOf(aCertificate().expiringIn(minutes(16)));

        assertThat(check.findings()).isEmpty();
        assertThat(check.state()).isEqualTo("valid until 2026-01-07T12:16:00Z");
        assertThat(check.expiry())
                .isEqualTo(new Expiry(ago(hours(1)), in(minutes(16)), in(minutes(16)), in(minutes(1))));
    }

    @Test
    void nearItsEndAnUnchangedFileIsBehind() {
        JudgedSecret secret = secretOf(aCertificate().expiringIn(minutes(10)));
        Instant at95Percent = in(seconds(390));

        assertThat(secret.findings())
                .extracting(Finding::reason, Finding::detail, Finding::due)
                .containsExactly(tuple(
                        CERT_EXPIRING,
                        "the certificate from pki/issue/app ends at 2026-01-07T12:10:00Z",
                        new Due(in(minutes(10)), ago(minutes(5)), null, at95Percent, false, null)));
        assertThat(secret.renderBy()).isEqualTo(at95Percent);
    }

    @Test
    void aShortOneIsNotStaleAtBirth() {
        var service = aService().holding(aCertificate().expiringIn(minutes(5)));

        assertThat(reasonsOf(service.of(aTask().created(minutes(4))))).isEmpty();
        assertThat(reasonsOf(service.of(aTask().created(minutes(5))))).containsExactly(CERT_EXPIRING);
    }

    @Test
    void oneThatHadEndedBeforeItWasRenderedIsDue() {
        Finding finding = findingOf(aCertificate().expiringIn(hours(-2)));

        assertThat(finding.detail()).contains("ended at");
        assertThat(finding.due().actBy()).isEqualTo(ago(hours(2)));
    }

    @Test
    void aRevokedOneIsDueNow() {
        Finding finding = findingOf(aCertificate().revoked(minutes(1)));

        assertThat(finding.reason()).isEqualTo(CERT_REVOKED);
        assertThat(finding.due()).isEqualTo(Due.dead(ago(minutes(1))));
    }

    @Test
    void oneThatVaultDidNotStoreIsJudgedByItsEndAlone() {
        assertThat(readingOf(aCertificate().notStored()).state()).endsWith("not stored in Vault");
        assertThat(reasonsOf(aCertificate().notStored())).isEmpty();
        assertThat(reasonsOf(aCertificate().notStored().expiringIn(minutes(1)))).containsExactly(CERT_EXPIRING);
    }

    @Test
    void itsEndIsKnownWithoutVault() {
        assertThat(reasonsOf(aCertificate().unreachable().expiringIn(minutes(1))))
                .containsExactly(SOURCE_UNREACHABLE, CERT_EXPIRING);
    }

    @Test
    void aDeletedRoleIsAnUnavailableSource() {
        assertThat(reasonsOf(aCertificate().expiringIn(minutes(1)).pathAnswered(Answer.Absent.ofPath())))
                .containsExactly(CERT_EXPIRING, SOURCE_DELETED);
    }

    @Test
    void withoutTheHookItLastsNoLongerThanItsRoleAllows() {
        assertThat(reasonsOf(aCertificate().withoutTheHook().ofRole(days(30)))).containsExactly(NO_EVIDENCE);
        assertThat(reasonsOf(aCertificate().withoutTheHook().ofRole(hours(1)))).containsExactly(CERT_EXPIRING);
        assertThat(readingOf(aCertificate().withoutTheHook()).kind()).isEqualTo(CredentialCheck.Kind.CERTIFICATE);
    }
}
