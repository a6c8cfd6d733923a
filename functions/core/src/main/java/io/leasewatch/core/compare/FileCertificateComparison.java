package io.leasewatch.core.compare;

import io.leasewatch.core.source.Credential;
import io.leasewatch.core.text.Times;
import java.time.Instant;

/** Judges a certificate that the reporter found in a file by its own expiry. It needs no sources file. */
record FileCertificateComparison(Credential.InFile certificate) implements Comparison {
    @Override
    public CredentialCheck read(SecretUnderReview review) {
        String file = certificate.path();
        Instant end = certificate.notAfter();
        return CertificateComparison.dated(
                CredentialCheck.of(
                                CredentialCheck.Kind.CERTIFICATE,
                                file,
                                "valid until " + Times.format(end),
                                "serial " + certificate.serial())
                        .with(BlindSpot.ISSUER)
                        .with(BlindSpot.REVOCATION),
                (certificate.authority() ? "the CA certificate in " : "the certificate in ") + file,
                issuedAt(review.datesFrom()),
                end,
                review);
    }

    /**
     * A new certificate's life counts from its render, because Vault backdates it. An old one, such as one that is kept in KV,
     * keeps its own start: otherwise each restart would seem to renew it.
     */
    private Instant issuedAt(Instant renderedAt) {
        return certificate.notBefore().isBefore(renderedAt.minus(Credential.InFile.LONGEST_BACKDATING))
                ? certificate.notBefore()
                : renderedAt;
    }
}
