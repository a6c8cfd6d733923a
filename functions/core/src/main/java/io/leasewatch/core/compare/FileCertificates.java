package io.leasewatch.core.compare;

import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.receipt.FileCertificate;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Judges the PEM certificates that the reporter found in a file by their own expiry. It needs no sources file. */
public final class FileCertificates {
    /** A certificate that was valid for longer than this before it was rendered was not issued for that render. */
    private static final Duration LONGEST_BACKDATING = Duration.ofDays(1);

    private FileCertificates() {}

    /** One reading for each certificate that the sources file does not already name. */
    public static List<CredentialCheck> read(SecretUnderReview review) {
        Render render = review.render();
        if (render == null) {
            return List.of();
        }
        List<FileCertificate> leaves =
                render.certificates().stream().filter(each -> !each.authority()).toList();
        // While a CA is rotated, a file has the old one and the new one, and only the last to end matters.
        Optional<FileCertificate> authority = render.certificates().stream()
                .filter(FileCertificate::authority)
                .max(Comparator.comparing(FileCertificate::notAfter));
        return (leaves.isEmpty() ? authority.stream() : leaves.stream())
                .filter(certificate -> review.origins().stream()
                        .noneMatch(origin -> origin instanceof Credential.Certificate named
                                && named.serial().equals(certificate.serial())))
                .map(certificate -> read(certificate, authority, review))
                .toList();
    }

    private static CredentialCheck read(
            FileCertificate certificate, Optional<FileCertificate> authority, SecretUnderReview review) {
        String file = String.valueOf(review.secret().file());
        Instant end = certificate.notAfter();
        Instant issued = Times.min(issuedAt(certificate, review.datesFrom()), end);
        Instant actBy = Expiry.actBy(issued, end, review.lead());
        CredentialCheck check = CredentialCheck.of(
                        CredentialCheck.Kind.CERTIFICATE,
                        file,
                        "valid until " + Times.format(end),
                        "serial " + certificate.serial())
                .expiring(new Expiry(issued, end, end, actBy));
        if (authority.isPresent() && authority.get().notAfter().isBefore(end)) {
            check = check.warning(
                    "the CA certificate in %s ends at %s, before the certificate beside it; replace the CA"
                            .formatted(file, Times.format(authority.get().notAfter())));
        }
        if (review.now().isBefore(actBy)) {
            return check;
        }
        String detail = "the certificate in %s %s at %s"
                .formatted(file, review.now().isBefore(end) ? "ends" : "ended", Times.format(end));
        return check.with(review.stale(
                Reason.CERT_EXPIRING, detail, new Due(end, actBy, null, Expiry.replacedBy(issued, end), false)));
    }

    /**
     * A new certificate's life counts from its render, because Vault backdates it. An old one, such as one that is kept in
     * KV, keeps its own start: otherwise each restart would seem to renew it.
     */
    private static Instant issuedAt(FileCertificate certificate, Instant renderedAt) {
        return certificate.notBefore().isBefore(renderedAt.minus(LONGEST_BACKDATING))
                ? certificate.notBefore()
                : renderedAt;
    }
}
