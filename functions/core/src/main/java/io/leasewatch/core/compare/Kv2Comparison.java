package io.leasewatch.core.compare;

import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.vaultlog.Read;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A KV v2 secret.
 *
 * @param pinned the one version that is read, or 0 for the newest
 * @param held absent when the task has not said which version it holds
 * @param read its read of that version, if Vault's log is the evidence
 */
record Kv2Comparison(
        String path,
        int pinned,
        Credential.@Nullable Kv2 held,
        @Nullable Read read) implements Comparison {
    /**
     * A version that will be deleted within this time counts as deleted, because a new task would start too late to
     * read it. This also covers a deletion that seems to lie ahead because Vault's clock differs from ours.
     */
    private static final Duration AS_GOOD_AS_DELETED = Duration.ofMinutes(1);

    @Override
    public CredentialCheck read(SecretUnderReview review) {
        return compared(review).with(provenance(review));
    }

    /** Where the task has not said, it holds at least the last version that it can't have missed. */
    private Provenance provenance(SecretUnderReview review) {
        Answer answer = review.answers().at(path);
        int number = held != null ? held.version() : pinned;
        // The log has the time of the read, and a receipt's is on the clock of a Vault that may not have answered.
        Instant stamp = held == null || read != null || answer instanceof Answer.Unreachable ? null : held.stamp();
        if (!(answer instanceof Answer.Kv2 kv)) {
            return new Provenance(
                    pinned > 0 ? Provenance.Currency.PINNED : Provenance.Currency.without(answer), stamp, null, number);
        }
        Instant copiedAt = Objects.requireNonNullElse(held == null ? review.copiedAt() : null, Instant.MAX);
        Answer.Kv2.Version version = kv.versions().stream()
                .filter(each -> number == 0
                        ? !lacks(each, review) && !each.createdAt().isAfter(copiedAt)
                        : each.number() == number && (held == null || !lacks(each, review)))
                .reduce((earlier, later) -> later)
                .orElse(null);
        Provenance.Currency currency = pinned > 0
                ? Provenance.Currency.PINNED
                : version != null
                                && (version.number() == kv.current()
                                        || (held != null
                                                && lacked(kv, kv.current(), review)
                                                        .isEmpty()))
                        ? Provenance.Currency.CURRENT
                        : Provenance.Currency.SUPERSEDED;
        return version == null
                ? new Provenance(currency, stamp, null, number == 0 ? null : number)
                : new Provenance(currency, version.createdAt(), null, version.number());
    }

    private CredentialCheck compared(SecretUnderReview review) {
        String holds = held == null ? review.readNoEarlierThan() : "version " + held.version();
        Answer answer = review.answers().at(path);
        if (!(answer instanceof Answer.Kv2 kv)) {
            return review.unanswered(CredentialCheck.Kind.KV2, path, holds, answer);
        }
        int number = pinned > 0 ? pinned : kv.current();
        String state = "version " + number + (pinned > 0 ? ", pinned" : "");
        Answer.Kv2.Version version = kv.version(number).orElse(null);
        if (version == null
                || version.destroyed()
                || Times.reached(version.deletedAt(), review.now().plus(AS_GOOD_AS_DELETED))) {
            return CredentialCheck.of(CredentialCheck.Kind.KV2, kv.name(), state + ", deleted", holds)
                    .with(review.unknown(Reason.SOURCE_DELETED, loss(kv.name(), number, version)));
        }
        CredentialCheck check = CredentialCheck.of(CredentialCheck.Kind.KV2, kv.name(), state, holds);
        if (held != null && kv.hasLost(held.version(), held.stamp(), review.now())) {
            String detail =
                    "the task holds version %d of %s, and Vault has only %d, as after a restore from an older snapshot; write it again, or redeploy";
            return check.with(
                    review.unknown(Reason.SOURCE_DELETED, detail.formatted(held.version(), kv.name(), kv.current())));
        }
        if (version.deletedAt() != null) {
            check = check.warning(
                    "%s will be deleted at %s, and no task can start after that; write it again before then"
                            .formatted(kv.name(), Times.format(version.deletedAt())));
        }
        List<Answer.Kv2.Version> lacked = lacked(kv, number, review);
        if (lacked.isEmpty()) {
            return check;
        }
        Instant undecidedUntil = held == null
                ? KvWrites.untilTheFirstReceipt(lacked, review)
                : new KvWrites(held, read, review).undecidedUntil(lacked);
        Finding finding = review.changed(
                new Change(kv.name(), version.identity()),
                "%s is at version %d, written at %s".formatted(kv.name(), number, Times.format(version.createdAt())),
                new Due(
                        null,
                        null,
                        version.createdAt(),
                        review.renderBy(lacked.get(0).createdAt()),
                        false,
                        undecidedUntil));
        return check.with(held == null ? review.inferred(finding) : finding);
    }

    /** The versions up to this one that may change something for the process, oldest first. */
    private List<Answer.Kv2.Version> lacked(Answer.Kv2 kv, int number, SecretUnderReview review) {
        List<Answer.Kv2.Version> later = kv.versions().stream()
                .filter(each -> each.number() <= number && lacks(each, review))
                .toList();
        return held == null || later.isEmpty() ? later : new KvWrites(held, read, review).unexplained(later);
    }

    private String loss(String name, int number, Answer.Kv2.@Nullable Version version) {
        if (number == 0) {
            return name + " has metadata and no version; write one";
        }
        String other = pinned > 0 ? "pin another" : "write a new one";
        String fate = version == null
                ? "is not in Vault; "
                : version.destroyed() ? "is destroyed; " : "is deleted, or about to be; undelete it, or ";
        return "version " + number + " of " + name + " " + fate + other;
    }

    /**
     * Whether the process lacks this version. Creation times are compared as well as numbers, because numbers start
     * again at 1 when a secret is removed and written again.
     */
    private boolean lacks(Answer.Kv2.Version version, SecretUnderReview review) {
        if (held == null) {
            return review.missed(version.createdAt(), version.createdAt());
        }
        return version.number() > held.version() || version.stamp().isAfter(held.stamp());
    }
}
