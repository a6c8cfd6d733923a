package io.leasewatch.core.compare;

import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.VaultPath;
import java.util.ArrayList;
import java.util.List;

/** Finds and judges a secret's credentials: those that the task reported, and those that only a label names. */
public final class Comparisons {
    private Comparisons() {}

    public static List<CredentialCheck> read(SecretUnderReview review) {
        List<Comparison> credentials = new ArrayList<>();
        review.origins()
                .forEach(origin -> credentials.add(
                        stillRead(origin, review)
                                ? named(origin, review)
                                : each -> named(origin, each).read(each).noLongerRead()));
        review.unreportedPaths()
                .forEach(path -> credentials.add(labelled(path, review.answers().at(path.path()))));
        if (review.secret().valueFrom() != null) {
            credentials.add(UnversionedComparison.injected(review.secret().valueFrom()));
        }
        return credentials.stream()
                .map(credential -> credential.read(review))
                .distinct()
                .toList();
    }

    public static Comparison named(Credential origin, SecretUnderReview review) {
        if (origin instanceof Credential.Lease lease) {
            return new LeaseComparison(lease);
        }
        if (origin instanceof Credential.Kv2 kv) {
            boolean pinned = kv.pinned()
                    || review.secret().paths().stream()
                            .anyMatch(path -> path.pinned() == kv.version()
                                    && review.answers().samePlace(kv.path(), path.path()));
            return new Kv2Comparison(kv.path(), pinned ? kv.version() : 0, kv);
        }
        if (origin instanceof Credential.StaticRole role) {
            return new StaticRoleComparison(role.path(), role.stamp());
        }
        if (origin instanceof Credential.Certificate certificate) {
            return new CertificateComparison(certificate);
        }
        return UnversionedComparison.kv1(origin.path());
    }

    /** Whether the file has been rendered again without this lease or certificate. */
    static boolean leftBehind(Credential origin, SecretUnderReview review) {
        Render rendered = review.holding().rendered();
        return rendered != null && !rendered.knownOrigins().contains(origin);
    }

    /** False once the template has dropped the path, as one that ranges over a folder does when a key is removed. */
    private static boolean stillRead(Credential origin, SecretUnderReview review) {
        Render rendered = review.holding().rendered();
        return rendered == null
                || rendered.origins() == null
                || rendered.origins().stream().anyMatch(other -> other.path().equals(origin.path()));
    }

    private static Comparison labelled(VaultPath path, Answer answer) {
        if (answer instanceof Answer.Kv2) {
            return new Kv2Comparison(path.path(), path.pinned(), null);
        }
        if (path.pinned() > 0
                && (answer instanceof Answer.Rotation
                        || answer instanceof Answer.Current
                        || answer instanceof Answer.Role)) {
            return review -> CredentialCheck.of(
                            CredentialCheck.Kind.UNKNOWN, path.path(), "without versions", review.readNoEarlierThan())
                    .with(review.unknown(
                                    Reason.BAD_CONFIG,
                                    path + " is not in a KV v2 mount, so it has no versions; remove ?version=")
                            .withoutHold());
        }
        if (answer instanceof Answer.Rotation) {
            return new StaticRoleComparison(path.path(), null);
        }
        if (answer instanceof Answer.Current) {
            return UnversionedComparison.kv1(path.path());
        }
        if (answer instanceof Answer.Role role) {
            return review -> Issuing.check(new UnreportedComparison(path.path(), role).read(review), review);
        }
        return review ->
                review.unanswered(CredentialCheck.Kind.UNKNOWN, path.path(), review.readNoEarlierThan(), answer);
    }
}
