package io.leasewatch.core.compare;

import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.vaultlog.LoggedTask;
import io.leasewatch.core.vaultlog.Read;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A PKI certificate. The receipt gives its expiry. Vault is asked only whether it is revoked, and does not know if the
 * role has {@code no_store}.
 *
 * @param logged its read, if Vault's log is the evidence
 */
record CertificateComparison(
        Credential.Certificate certificate, @Nullable Read logged) implements Comparison {
    @Override
    public CredentialCheck read(SecretUnderReview review) {
        String path = certificate.path();
        boolean serialHidden = certificate.serial().isEmpty();
        String holds =
                serialHidden ? "the certificate of " + Times.format(takenAt(review)) : "serial " + certificate.serial();
        String validity = "valid until " + Times.format(certificate.notAfter());
        Answer answer = review.answers().to(new Question.OfCertificate(path, certificate.serial()));
        CredentialCheck check;
        Instant revokedAt =
                answer instanceof Answer.Revocation revocation ? revocation.revokedAt() : revokedInTheLog(review);
        if (revokedAt != null) {
            Due due = Due.dead(Times.min(revokedAt, review.now()));
            check = CredentialCheck.of(CredentialCheck.Kind.CERTIFICATE, path, "revoked", holds)
                    .with(review.stale(Reason.CERT_REVOKED, "the certificate from " + path + " is revoked", due));
        } else if (serialHidden) {
            check = dated(
                    CredentialCheck.of(CredentialCheck.Kind.CERTIFICATE, path, validity, holds)
                            .with(BlindSpot.REVOCATION)
                            .warning(
                                    "Vault's log hides the certificate's serial, so a revocation is seen only if it spells the serial as Vault does; for later certificates, run vault secrets tune -audit-non-hmac-response-keys=serial_number on its mount"),
                    review);
        } else if (answer instanceof Answer.Revocation) {
            check = dated(CredentialCheck.of(CredentialCheck.Kind.CERTIFICATE, path, validity, holds), review);
        } else if (answer instanceof Answer.Absent) {
            check = dated(
                    CredentialCheck.of(
                                    CredentialCheck.Kind.CERTIFICATE, path, validity + ", not stored in Vault", holds)
                            .with(BlindSpot.NO_STORE),
                    review);
        } else {
            check = dated(review.unanswered(CredentialCheck.Kind.CERTIFICATE, path, holds, answer), review);
        }
        check = Issuing.check(check.with(BlindSpot.ISSUER), review);
        if (!leaseNamed(review)) {
            check = check.with(BlindSpot.CERTIFICATE_TOKEN);
        }
        return review.answers().at(path) instanceof Answer.Role role
                ? withUnseenLease(withIssuer(check, role, review), role, review)
                : check;
    }

    private Instant takenAt(SecretUnderReview review) {
        return logged == null ? review.datesFrom() : logged.at();
    }

    private @Nullable Instant revokedInTheLog(SecretUnderReview review) {
        LoggedTask log = review.task().log();
        return log == null || logged == null ? null : log.revocationOf(logged).orElse(null);
    }

    /** A new task asks for as long a life as this certificate has. By default, a CA that ends sooner refuses. */
    private CredentialCheck withIssuer(CredentialCheck check, Answer.Role role, SecretUnderReview review) {
        Answer.Role.Issuer issuer = role.issuer();
        if (issuer == null || check.findings().stream().anyMatch(Finding::holdsRestart)) {
            return check;
        }
        Instant end = certificate.notAfter();
        // A certificate that ends with its CA shows that the CA cuts certificates short, and does not refuse them.
        boolean refuses = issuer.refusesLongerLeaf()
                && Duration.between(end, issuer.endsAt()).abs().compareTo(Times.SKEW) > 0;
        boolean tooSoon = refuses
                ? review.now().plus(Duration.between(takenAt(review), end)).isAfter(issuer.endsAt())
                // A restart for an expiry gains nothing if the new certificate would last no longer.
                : !issuer.endsAt().isAfter(end.plus(Times.SKEW))
                        && check.findings().stream().anyMatch(finding -> finding.reason() == Reason.CERT_EXPIRING);
        return tooSoon
                ? check.with(review.unknown(Reason.SOURCE_DELETED, Issuing.caEnds(certificate.path(), issuer)))
                : check;
    }

    /** With {@code generate_lease}, Vault revokes the certificate when its token ends. Only a lease line shows that end. */
    private CredentialCheck withUnseenLease(CredentialCheck check, Answer.Role role, SecretUnderReview review) {

        if (!role.certificateLeases() || leaseNamed(review)) {
            return check;
        }
        CredentialCheck warned = check.warning("the role behind " + certificate.path()
                + " has generate_lease, so the Agent's token can end the certificate unseen; use the pki template");
        return review.leftBehind(certificate) ? warned.expiring(null) : warned;
    }

    /**
     * The certificate's life is counted from the render, not from its "not before" time. A role can backdate that time
     * so far that a new certificate would already look half used.
     */
    private CredentialCheck dated(CredentialCheck check, SecretUnderReview review) {
        return dated(
                check, "the certificate from " + certificate.path(), takenAt(review), certificate.notAfter(), review);
    }

    /** Adds the expiry of something that can't be renewed, and a finding once that is due. */
    static CredentialCheck dated(
            CredentialCheck check, String what, Instant from, Instant end, SecretUnderReview review) {
        Instant issued = Times.min(from, end);
        Instant actBy = Expiry.actBy(issued, end, review.lead());
        CredentialCheck dated = check.expiring(new Expiry(issued, end, end, actBy));
        if (review.now().isBefore(actBy)) {
            return dated;
        }
        String detail = what + (review.now().isBefore(end) ? " ends at " : " ended at ") + Times.format(end);
        return dated.with(review.stale(
                Reason.CERT_EXPIRING, detail, new Due(end, actBy, null, Expiry.replacedBy(issued, end), false, null)));
    }

    private boolean leaseNamed(SecretUnderReview review) {
        return review.origins().stream()
                .anyMatch(origin ->
                        origin instanceof Credential.Lease && origin.path().equals(certificate.path()));
    }
}
