package io.leasewatch.core.compare;

import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.util.Objects;

/** A lease or certificate that only a label names. It can't outlive its role's max_ttl, and may end much sooner. */
record UnreportedComparison(String path, Answer.Role role) implements Comparison {
    @Override
    public CredentialCheck read(SecretUnderReview review) {
        return role.certificates()
                ? dated(review).with(BlindSpot.ISSUER).with(BlindSpot.CERTIFICATE_TOKEN)
                : dated(review).with(BlindSpot.USER_REMOVED);
    }

    private CredentialCheck dated(SecretUnderReview review) {
        CredentialCheck.Kind kind = role.certificates() ? CredentialCheck.Kind.CERTIFICATE : CredentialCheck.Kind.LEASE;
        String what = "the " + Words.of(kind) + " from " + path;
        Finding unseen = review.inferred(review.unknown(
                Reason.NO_EVIDENCE,
                "only a receipt can show that " + what + " is still good; add the hook and a sources file"));
        if (role.maxTtl() == null) {
            return CredentialCheck.of(kind, path, "max_ttl not readable", review.readNoEarlierThan())
                    .with(unseen);
        }
        Instant issued =
                Objects.requireNonNullElse(review.rereadAt(), review.holding().since());
        Instant end = issued.plus(role.maxTtl());
        Instant actBy = Expiry.actBy(issued, end, review.lead());
        CredentialCheck check = CredentialCheck.of(
                        kind, path, "max_ttl " + Times.format(role.maxTtl()), review.readNoEarlierThan())
                .expiring(new Expiry(issued, end, end, actBy));
        if (review.now().isBefore(actBy)) {
            return check.with(unseen);
        }
        Reason reason = role.certificates()
                ? Reason.CERT_EXPIRING
                : review.now().isBefore(end) ? Reason.LEASE_EXPIRING : Reason.LEASE_GONE;
        var due = new Due(end, actBy, null, actBy, false, null);
        return check.with(
                review.inferred(review.stale(reason, what + " can last no longer than " + Times.format(end), due)));
    }
}
