package io.leasewatch.core.judge;

import io.leasewatch.core.compare.SecretUnderReview;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.ChangeRecord;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.Optional;

/** An injected secret that is a copy of one in Vault. While the sync is behind, even a new task gets the old value. */
final class SyncedCopy {
    private SyncedCopy() {}

    static Optional<Finding> doubt(SecretUnderReview review) {
        String copy = review.secret().valueFrom();
        ChangeRecord seen =
                copy != null && review.answers().to(new Question.OfInjected(copy)) instanceof Answer.Current current
                        ? review.answers().changeRecords().get(current.name())
                        : null;
        Instant copied = seen == null ? null : seen.changedBy();
        if (copied == null) {
            return Optional.empty();
        }
        return review.secret().paths().stream()
                .filter(path -> path.pinned() == 0
                        && review.answers().at(path.path()) instanceof Answer.Kv2 kv
                        && kv.version(kv.current())
                                .filter(version -> version.createdAt().isAfter(copied.plus(Times.SKEW)))
                                .isPresent())
                .findFirst()
                .map(path -> review.unknown(
                        Reason.NO_EVIDENCE,
                        "%s was written after its copy last changed, at %s; check Vault's secrets sync"
                                .formatted(path, Times.format(copied))));
    }
}
