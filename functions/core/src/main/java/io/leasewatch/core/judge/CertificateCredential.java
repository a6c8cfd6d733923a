package io.leasewatch.core.judge;

import io.leasewatch.core.receipt.Origin;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.text.Times;
import java.time.Instant;

/** A PKI certificate. Its end is in the receipt; only its revocation takes Vault, which may not have stored it. */
record CertificateCredential(Origin.Certificate certificate) implements Credential {
    @Override
    public Reading read(Look look) {
        String path = certificate.path();
        Instant end = certificate.notAfter();
        String holds = "serial " + certificate.serial();
        String what = "the certificate from " + path;
        Answer answer = look.answers().to(new Question.OfCertificate(path, certificate.serial()));
        if (answer instanceof Answer.Revocation revocation && revocation.revokedAt() != null) {
            return Reading.of(Reading.Kind.CERTIFICATE, path, "revoked", holds)
                    .with(look.stale(
                            Reason.CERT_REVOKED,
                            what + " is revoked",
                            Due.dead(Times.min(revocation.revokedAt(), look.now()))));
        }
        String state =
                "valid until " + Times.format(end) + (answer instanceof Answer.Absent ? ", not stored in Vault" : "");
        Reading reading = answer instanceof Answer.Revocation || answer instanceof Answer.Absent
                ? Reading.of(Reading.Kind.CERTIFICATE, path, state, holds)
                : look.unanswered(Reading.Kind.CERTIFICATE, path, holds, answer);
        Instant issued = Times.min(issuedAt(look), end);
        Instant actBy = Expiry.actBy(issued, end, look.lead());
        reading = reading.expiring(new Expiry(issued, end, end, actBy));
        if (look.now().isBefore(actBy)) {
            return reading;
        }
        var due = new Due(end, actBy, null, Expiry.replacedBy(issued, end), false);
        return reading.with(look.stale(Reason.CERT_EXPIRING, what + " ends at " + Times.format(end), due));
    }

    /** Vault dates a certificate back, so its start alone would make a short one look half spent when new. */
    private Instant issuedAt(Look look) {
        Instant seen =
                look.render() == null ? look.holding().since() : look.render().at();
        Instant start = certificate.notBefore();
        return start == null ? seen : Times.min(seen, start.plusSeconds(30));
    }
}
