package io.leasewatch.core.judge;

import io.leasewatch.core.compare.JudgedCredential;
import io.leasewatch.core.compare.SecretUnderReview;
import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.holding.HeldCredential;
import io.leasewatch.core.policy.Key;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.vaultlog.LogCoverage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Finds what Vault's audit log shows beyond what the process holds: a later fetch, and what the log leaves out. */
final class LogFindings {
    private LogFindings() {}

    static List<Finding> find(SecretUnderReview review, List<JudgedCredential> loaded) {
        LogCoverage coverage = review.holding().coverage();
        if (coverage == null) {
            return List.of();
        }
        List<Finding> findings = new ArrayList<>();
        fetchedAgain(review, loaded).ifPresent(findings::add);
        if (coverage != LogCoverage.COVERED) {
            findings.add(review.unknown(Reason.NO_EVIDENCE, "Vault's log does not cover the task: " + coverage.why()));
        } else if (review.secret().paths().isEmpty()) {
            findings.add(
                    review.unknown(Reason.NO_EVIDENCE, "Vault's log shows the task's login, and no read of a secret"));
        }
        return findings;
    }

    /** A newer KV v2 version or rotation needs no finding here, because Vault itself shows it. */
    private static Optional<Finding> fetchedAgain(SecretUnderReview review, List<JudgedCredential> loaded) {
        List<JudgedCredential> replaced = loaded.stream()
                .filter(each -> each.held().replacedAt() != null)
                .filter(each -> !(each.held().credential() instanceof Credential.Kv2
                        || each.held().credential() instanceof Credential.StaticRole))
                .toList();
        if (replaced.isEmpty()) {
            return Optional.empty();
        }
        HeldCredential first = replaced.get(0).held();
        Instant at = Times.min(Objects.requireNonNull(first.replacedAt()), review.now());
        List<Expiry> ends = replaced.stream()
                .map(each -> each.check().expiry())
                .filter(Objects::nonNull)
                .toList();
        // A lease can end sooner, with a token that the log hides. So only a certificate without one can wait.
        boolean canWait = !ends.isEmpty()
                && replaced.stream().noneMatch(each -> each.held().credential() instanceof Credential.Lease);
        Instant actBy = canWait
                ? Times.earliest(ends, end -> Expiry.actBy(end.issuedAt(), end.at(), review.lead()))
                : ends.isEmpty() ? null : at;
        String detail =
                "the task fetched %s again after the app started. Unless the app reloads (then set %s=latest), it holds the older one"
                        .formatted(first.credential().path(), Key.HOLDS.label(""));
        return Optional.of(review.stale(
                Reason.RENDER_DRIFT, detail, new Due(Times.earliest(ends, Expiry::at), actBy, at, null, canWait)));
    }
}
