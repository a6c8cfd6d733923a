package io.leasewatch.core.judge;

import io.leasewatch.core.receipt.Origin;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.Objects;

/** A PKI certificate. Its end is in the receipt; only its revocation takes Vault, which may not have stored it. */
record CertificateCredential(Origin.Certificate certificate) implements Credential {
    @Override
    public Reading read(Look look) {
        String path = certificate.path();
        String holds = "serial " + certificate.serial();
        String validity = "valid until " + Times.format(certificate.notAfter());
        Answer answer = look.answers().to(new Question.OfCertificate(path, certificate.serial()));
        Reading reading;
        if (answer instanceof Answer.Revocation revocation && revocation.revokedAt() != null) {
            Due due = Due.dead(Times.min(revocation.revokedAt(), look.now()));
            reading = Reading.of(Reading.Kind.CERTIFICATE, path, "revoked", holds)
                    .with(look.stale(Reason.CERT_REVOKED, "the certificate from " + path + " is revoked", due));
        } else if (answer instanceof Answer.Revocation) {
            reading = dated(Reading.of(Reading.Kind.CERTIFICATE, path, validity, holds), look);
        } else if (answer instanceof Answer.Absent) {
            reading =
                    dated(Reading.of(Reading.Kind.CERTIFICATE, path, validity + ", not stored in Vault", holds), look);
        } else {
            reading = dated(look.unanswered(Reading.Kind.CERTIFICATE, path, holds, answer), look);
        }
        return look.withRole(reading);
    }

    /** Its life counts from the render: a role may date it back so far that it would be half spent when new. */
    private Reading dated(Reading reading, Look look) {
        Instant end = certificate.notAfter();
        Instant issued = Times.min(Objects.requireNonNull(look.render()).at(), end);
        Instant actBy = Expiry.actBy(issued, end, look.lead());
        Reading dated = reading.expiring(new Expiry(issued, end, end, actBy));
        if (look.now().isBefore(actBy)) {
            return dated;
        }
        String detail = "the certificate from %s %s at %s"
                .formatted(certificate.path(), look.now().isBefore(end) ? "ends" : "ended", Times.format(end));
        var due = new Due(end, actBy, null, Expiry.replacedBy(issued, end), false);
        return dated.with(look.stale(Reason.CERT_EXPIRING, detail, due));
    }
}
