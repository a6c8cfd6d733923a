package io.leasewatch.core.judge;

import io.leasewatch.core.compare.JudgedCredential;
import io.leasewatch.core.compare.Provenance;
import io.leasewatch.core.compare.SecretUnderReview;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** An injected secret that is a copy of one in Vault. While the sync is behind, even a new task gets the old value. */
final class SyncedCopy {
    private SyncedCopy() {}

    /** @param loaded the secret's credentials, none of which has a finding */
    static Optional<Finding> doubt(SecretUnderReview review, List<JudgedCredential> loaded) {
        Instant copiedAt = review.copiedAt();
        return copiedAt == null
                ? Optional.empty()
                : loaded.stream()
                        .filter(each -> each.held().credential() instanceof Credential.Labelled
                                && each.is(Provenance.Currency.SUPERSEDED))
                        .findFirst()
                        .map(each -> review.unknown(
                                Reason.NO_EVIDENCE,
                                "%s was written after its copy last changed, at %s; check Vault's secrets sync"
                                        .formatted(
                                                each.held().credential().path(),
                                                Times.format(copiedAt.minus(Times.SKEW)))));
    }
}
