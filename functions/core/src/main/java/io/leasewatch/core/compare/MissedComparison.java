package io.leasewatch.core.compare;

import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.source.ChangeRecord;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.text.Times;
import java.time.Instant;

/** A KV secret that the task started without. If it is gone again, a new task would start without it too, so nothing is wrong. */
record MissedComparison(Credential.Missed missed) implements Comparison {
    private static final String HELD = "nothing";

    @Override
    public CredentialCheck read(SecretUnderReview review) {
        String path = missed.path();
        Answer answer = review.answers().at(path);
        if (answer instanceof Answer.Kv2 kv) {
            return kv.version(kv.current())
                    .filter(version -> !version.destroyed() && !Times.reached(version.deletedAt(), review.now()))
                    .map(version -> written(
                            CredentialCheck.Kind.KV2,
                            new Change(kv.name(), version.identity()),
                            version.createdAt(),
                            review))
                    .orElseGet(this::gone);
        }
        if (answer instanceof Answer.Current current) {
            ChangeRecord seen = review.answers().changeRecordOf(new Question.AtPath(path));
            Instant at = seen == null || seen.changedBy() == null ? missed.thereAt() : seen.changedBy();
            return written(CredentialCheck.Kind.KV1, new Change(current.name(), at.toString()), at, review);
        }
        return answer instanceof Answer.Absent
                ? gone()
                : review.unanswered(CredentialCheck.Kind.UNKNOWN, path, HELD, answer);
    }

    private CredentialCheck written(CredentialCheck.Kind kind, Change change, Instant at, SecretUnderReview review) {
        String detail = change.source() + " exists now, and did not exist when the task asked for it";
        return CredentialCheck.of(kind, change.source(), "written at " + Times.format(at), HELD)
                .with(review.changed(change, detail, missed.thereAt(), Times.max(at, missed.thereAt())));
    }

    private CredentialCheck gone() {
        return CredentialCheck.of(CredentialCheck.Kind.UNKNOWN, missed.path(), "deleted", HELD);
    }
}
