package io.leasewatch.core.judge;

import io.leasewatch.core.compare.BlindSpot;
import io.leasewatch.core.compare.JudgedCredential;
import io.leasewatch.core.compare.SecretUnderReview;
import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Finds drift: the file differs from what the process loaded. If the file has a newer lease or certificate, the
 * deadline is the end of the one that the process loaded.
 */
final class Drift {
    private Drift() {}

    static Optional<Finding> find(SecretUnderReview review, List<JudgedCredential> credentials) {
        Render loaded = review.holding().loaded();
        Render rendered = review.holding().rendered();
        if (!review.holding().drifted() || loaded == null || rendered == null) {
            return Optional.empty();
        }
        String file = String.valueOf(review.secret().file());
        Instant changedAt = Times.min(rendered.at(), review.now());
        List<Optional<Expiry>> replaced = credentials.stream()
                .filter(each -> rendered.origins() != null
                        && (replaced(each.held().credential(), rendered.origins())
                                || (each.held().credential() instanceof Credential.Signed
                                        && loaded.signedAgainAs(rendered))))
                .map(each -> Optional.ofNullable(each.check().expiry()))
                .toList();
        if (replaced.isEmpty() || replaced.contains(Optional.<Expiry>empty())) {
            String how = rendered.sameContent(loaded)
                    ? " changed, and changed back, since it was loaded"
                    : " was rendered again after it was loaded";
            boolean mayEndUnseen = credentials.stream()
                    .anyMatch(each -> rendered.origins() != null
                            && replaced(each.held().credential(), rendered.origins())
                            && each.check().unchecked().contains(BlindSpot.TOKEN));
            var due = new Due(null, mayEndUnseen ? changedAt : null, changedAt, null, false, null);
            return Optional.of(review.stale(Reason.RENDER_DRIFT, file + how, due));
        }
        // The Agent stops renewing a lease once it has replaced it, so the lease ends at its current expiry.
        List<Expiry> ends = replaced.stream().map(Optional::orElseThrow).toList();
        var due = new Due(
                Times.earliest(ends, Expiry::at),
                Times.earliest(ends, end -> Expiry.actBy(end.issuedAt(), end.at(), review.lead())),
                changedAt,
                null,
                true,
                null);
        return Optional.of(
                review.stale(Reason.RENDER_DRIFT, file + " has a newer credential than the one loaded", due));
    }

    private static boolean replaced(Credential origin, List<Credential> rendered) {
        if (origin instanceof Credential.Lease lease) {
            return rendered.stream()
                    .noneMatch(other ->
                            other instanceof Credential.Lease now && now.id().equals(lease.id()));
        }
        return origin instanceof Credential.Certificate && !rendered.contains(origin);
    }
}
