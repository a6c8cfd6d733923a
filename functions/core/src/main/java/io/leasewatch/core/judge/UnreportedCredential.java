package io.leasewatch.core.judge;

import io.leasewatch.core.source.Answer;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.util.Objects;

/** A lease or certificate that the task has not named. It can't outlive its role's max_ttl, and may end much sooner. */
record UnreportedCredential(String path, Answer.Role role) implements Credential {
    @Override
    public Reading read(Look look) {
        Reading.Kind kind = role.certificates() ? Reading.Kind.CERTIFICATE : Reading.Kind.LEASE;
        String what = "the " + Words.of(kind) + " from " + path;
        Finding unseen = look.inferred(look.unknown(
                Reason.NO_EVIDENCE,
                "only a receipt can show that " + what + " is still good; add the hook and a sources file"));
        if (role.maxTtl() == null) {
            return Reading.of(kind, path, "max_ttl not readable", look.readNoEarlierThan())
                    .with(unseen);
        }
        Instant issued =
                Objects.requireNonNullElse(look.rereadAt(), look.holding().since());
        Instant end = issued.plus(role.maxTtl());
        Instant actBy = Expiry.actBy(issued, end, look.lead());
        Reading reading = Reading.of(kind, path, "max_ttl " + Times.format(role.maxTtl()), look.readNoEarlierThan())
                .expiring(new Expiry(issued, end, end, actBy));
        if (look.now().isBefore(actBy)) {
            return reading.with(unseen);
        }
        Reason reason = role.certificates()
                ? Reason.CERT_EXPIRING
                : look.now().isBefore(end) ? Reason.LEASE_EXPIRING : Reason.LEASE_GONE;
        var due = new Due(end, actBy, null, actBy, false);
        return reading.with(
                look.inferred(look.stale(reason, what + " can last no longer than " + Times.format(end), due)));
    }
}
