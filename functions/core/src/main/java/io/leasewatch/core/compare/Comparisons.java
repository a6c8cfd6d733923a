package io.leasewatch.core.compare;

import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.holding.HeldCredential;
import io.leasewatch.core.holding.HeldSecret;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Compares each of a secret's credentials with its source, once. */
public final class Comparisons {
    private Comparisons() {}

    /** Leaves out a path that a label names if the task has said what it holds from there. */
    public static List<JudgedCredential> judge(ObservedTask task, HeldSecret secret, JudgingInputs inputs) {
        List<JudgedCredential> judged = new ArrayList<>();
        for (HeldCredential held : secret.credentials()) {
            var review = new SecretUnderReview(task, secret.policy(), secret.holding(), held.render(), inputs);
            if (!(held.credential() instanceof Credential.Labelled labelled) || review.unreported(labelled.label())) {
                judged.add(judge(held, review));
            }
        }
        return judged;
    }

    private static JudgedCredential judge(HeldCredential held, SecretUnderReview review) {
        Credential credential = held.credential();
        CredentialCheck check = comparison(held, review).read(review);
        Answer answer = credential instanceof Credential.Injected
                ? review.answers().to(new Question.OfInjected(credential.path()))
                : review.answers().at(credential.path());
        return new JudgedCredential(
                held,
                dropped(held, review) ? check.noLongerRead() : check,
                takenAt(held, check.provenance(), review),
                answer);
    }

    private static Comparison comparison(HeldCredential held, SecretUnderReview review) {
        Credential credential = held.credential();
        if (credential instanceof Credential.Lease lease) {
            return new LeaseComparison(held, lease);
        }
        if (credential instanceof Credential.Kv2 kv) {
            boolean pinned = kv.pinned()
                    || review.secret().paths().stream()
                            .anyMatch(path -> path.pinned() == kv.version()
                                    && review.answers().samePlace(kv.path(), path.path()));
            return new Kv2Comparison(kv.path(), pinned ? kv.version() : 0, kv, held.read());
        }
        if (credential instanceof Credential.StaticRole role) {
            return new StaticRoleComparison(role.path(), role.stamp());
        }
        if (credential instanceof Credential.Certificate certificate) {
            return new CertificateComparison(certificate, held.read());
        }
        if (credential instanceof Credential.InFile certificate) {
            return new FileCertificateComparison(certificate);
        }
        if (credential instanceof Credential.Labelled labelled) {
            return ofCopy(labelled(labelled.label(), review.answers().at(labelled.path())));
        }
        if (credential instanceof Credential.Injected) {
            return UnversionedComparison.injected(credential.path());
        }
        if (credential instanceof Credential.Signed signed) {
            return each -> CertificateComparison.dated(
                    CredentialCheck.of(
                            CredentialCheck.Kind.CERTIFICATE,
                            signed.path(),
                            "valid until " + Times.format(signed.until()),
                            "an SSH certificate or a JWT"),
                    "the SSH certificate or JWT in " + signed.path(),
                    Times.max(signed.from(), each.datesFrom()),
                    signed.until(),
                    each);
        }
        if (credential instanceof Credential.Missed missed) {
            return new MissedComparison(missed);
        }
        if (credential instanceof Credential.Undated) {
            return each -> undated(held, each);
        }
        return UnversionedComparison.kv1(credential.path());
    }

    private static Comparison labelled(VaultPath path, Answer answer) {
        if (answer instanceof Answer.Kv2) {
            return new Kv2Comparison(path.path(), path.pinned(), null, null);
        }
        if (answer instanceof Answer.Rotation || answer instanceof Answer.Current || answer instanceof Answer.Role) {
            if (path.pinned() > 0) {
                return review -> CredentialCheck.of(
                                CredentialCheck.Kind.UNKNOWN,
                                path.path(),
                                "without versions",
                                review.readNoEarlierThan())
                        .with(review.unknown(
                                        Reason.BAD_CONFIG,
                                        path + " is not in a KV v2 mount, so it has no versions; remove ?version=")
                                .withoutHold());
            }
            if (answer instanceof Answer.Role role) {
                return review -> Issuing.check(new UnreportedComparison(path.path(), role).read(review), review);
            }
            return answer instanceof Answer.Rotation
                    ? new StaticRoleComparison(path.path(), null)
                    : UnversionedComparison.kv1(path.path());
        }
        Provenance known = path.pinned() > 0
                ? new Provenance(Provenance.Currency.PINNED, null, null, path.pinned())
                : Provenance.of(Provenance.Currency.without(answer), null);
        return review -> review.unanswered(
                        CredentialCheck.Kind.UNKNOWN, path.path(), review.readNoEarlierThan(), answer)
                .with(known);
    }

    /** Where ECS injects a copy of the secret, every task gets what was last copied, and nothing is known without that date. */
    private static Comparison ofCopy(Comparison original) {
        return review -> {
            CredentialCheck check = original.read(review);
            Provenance.Currency currency = check.provenance().currency();
            if (review.secret().valueFrom() == null || currency == Provenance.Currency.SUPERSEDED) {
                return check;
            }
            Instant copiedAt = review.copiedAt();
            if (copiedAt == null) {
                return check.with(Provenance.of(Provenance.Currency.UNKNOWN, null));
            }
            return currency == Provenance.Currency.OWN
                    ? check.with(Provenance.of(
                            Provenance.Currency.PINNED,
                            Times.min(copiedAt, review.holding().since())))
                    : check;
        };
    }

    private static Instant takenAt(HeldCredential held, Provenance provenance, SecretUnderReview review) {
        if (review.holding().evidence() == Evidence.DELIVERED) {
            // An app that ignored the reload still has what it started with.
            return review.task().task().createdAt();
        }
        Instant since = held.read() != null
                ? held.read().at()
                : Objects.requireNonNullElse(review.rereadAt(), review.holding().since());
        Instant taken = provenance.issuedAt() != null
                ? provenance.issuedAt()
                : Times.max(since, Objects.requireNonNullElse(provenance.writtenAt(), since));
        return Times.min(taken, Objects.requireNonNullElse(held.takenBy(), taken));
    }

    /** Whether the template has dropped the path, as one that ranges over a folder does when a key is removed. */
    private static boolean dropped(HeldCredential held, SecretUnderReview review) {
        Render rendered = review.holding().rendered();
        return held.seenIn() == HeldCredential.SeenIn.RECEIPT
                && rendered != null
                && rendered.origins() != null
                && rendered.origins().stream()
                        .noneMatch(
                                other -> other.path().equals(held.credential().path()));
    }

    /** Only a later render or read that differs shows a change. The log can't show that of what each request makes anew. */
    private static CredentialCheck undated(HeldCredential held, SecretUnderReview review) {
        String path = held.credential().path();
        CredentialCheck check = CredentialCheck.of(
                        CredentialCheck.Kind.UNKNOWN, path, "without a lease", "a value with no lease")
                .with(Provenance.of(
                        held.replacedAt() == null ? Provenance.Currency.CURRENT : Provenance.Currency.SUPERSEDED,
                        null));
        return held.read() == null || held.read().digest() != null
                ? check
                : check.with(review.unknown(
                        Reason.NO_EVIDENCE,
                        "Vault's log does not show when what was signed at " + path
                                + " ends; add the hook, which reads that from the file"));
    }
}
