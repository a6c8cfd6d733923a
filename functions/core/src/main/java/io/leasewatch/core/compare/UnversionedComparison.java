package io.leasewatch.core.compare;

import io.leasewatch.core.compare.Provenance.Currency;
import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.source.ChangeRecord;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.Objects;

/**
 * A KV v1 value or an injected secret. A task can't report which version it holds, so the time of the last change is compared
 * with the time at which the task read it.
 */
record UnversionedComparison(CredentialCheck.Kind kind, String source, Question question) implements Comparison {
    static Comparison kv1(String path) {
        return new UnversionedComparison(CredentialCheck.Kind.KV1, path, new Question.AtPath(path));
    }

    static Comparison injected(String valueFrom) {
        return new UnversionedComparison(CredentialCheck.Kind.INJECTED, valueFrom, new Question.OfInjected(valueFrom));
    }

    @Override
    public CredentialCheck read(SecretUnderReview review) {
        String holds = review.readNoEarlierThan();
        Answer answer = review.answers().to(question);
        if (answer instanceof Answer.Pinned) {
            return CredentialCheck.of(kind, source, "pinned", "the pinned version")
                    .with(Provenance.of(Currency.PINNED, null));
        }
        ChangeRecord seen = review.answers().changeRecordOf(question);
        if (seen == null) {
            return review.unanswered(kind, source, holds, answer).with(Provenance.of(Currency.without(answer), null));
        }
        Instant by = seen.changedBy();
        String state = by == null ? "no change seen" : "changed by " + Times.format(by);
        CredentialCheck check = CredentialCheck.of(kind, source, state, holds);
        if (by != null && review.missed(Objects.requireNonNull(seen.changedAfter()), by)) {
            var change = new Change(seen.current().name(), by.toString());
            // It waits out the clock skew, as a replacement that started sooner would be inferred stale as well.
            Finding finding = seen.current().endsOldValue()
                    ? review.changed(
                            change,
                            source + " was rotated at " + Times.format(by) + ", which ended the old password",
                            new Due(by, by.plus(Times.SKEW), by, by, false, null))
                    : review.changed(change, source + " " + state, by, by);
            return check.with(review.inferred(finding)).with(Provenance.of(Currency.SUPERSEDED, null));
        }
        Instant blind = seen.unknownBefore();
        if (blind != null && review.missed(blind, blind)) {
            String detail = "%s may have changed unseen before %s, and the task is older; it is known once replaced";
            return check.with(review.inferred(
                            review.unknown(Reason.NO_EVIDENCE, detail.formatted(source, Times.format(blind)))))
                    .with(Provenance.of(Currency.UNKNOWN, null));
        }
        return check.with(Provenance.of(Currency.CURRENT, seen.changedAfter()));
    }
}
