package io.leasewatch.core.judge;

import io.leasewatch.core.compare.JudgedCredential;
import io.leasewatch.core.compare.SecretUnderReview;
import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.holding.HeldCredential;
import io.leasewatch.core.policy.Key;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.Question;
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

    /**
     * The app may be stuck with a credential that the task has since fetched again. A lease or certificate still works until it is due.
     * A newer KV v2 version or rotation needs no finding here, because Vault itself shows it.
     */
    private static Optional<Finding> fetchedAgain(SecretUnderReview review, List<JudgedCredential> loaded) {
        List<JudgedCredential> replaced =
                loaded.stream().filter(each -> replaced(each.held(), review)).toList();
        if (replaced.isEmpty()) {
            return Optional.empty();
        }
        HeldCredential first = replaced.get(0).held();
        Instant at = Times.min(Objects.requireNonNull(first.replacedAt()), review.now());
        List<Expiry> ends = replaced.stream()
                .map(each -> each.check().expiry())
                .filter(Objects::nonNull)
                .toList();
        boolean canWait = ends.size() == replaced.size();
        // An Agent stops renewing what it has replaced. An app may well go on using both.
        boolean abandoned = review.task().definition().hasAgent();
        boolean unanswered = replaced.stream()
                .flatMap(each -> each.check().findings().stream())
                .anyMatch(Finding::sourceUnavailable);
        Instant actBy = canWait
                ? Times.earliest(
                        ends,
                        end -> abandoned ? Expiry.actBy(end.issuedAt(), end.at(), review.lead()) : end.lookAgainAt())
                : Objects.requireNonNull(first.read()).issued() && !unanswered ? at : null;
        String detail =
                "the task fetched %s again after the app started. Unless the app reloads (then set %s=latest), it holds the older one"
                        .formatted(first.credential().path(), Key.HOLDS.label(""));
        return Optional.of(review.stale(
                Reason.RENDER_DRIFT,
                detail,
                new Due(Times.earliest(ends, Expiry::at), actBy, at, null, canWait, null)));
    }

    /** A lease that has been renewed since the later one was taken is still in use beside it. */
    private static boolean replaced(HeldCredential held, SecretUnderReview review) {
        Instant replacedAt = held.replacedAt();
        Credential credential = held.credential();
        return replacedAt != null
                && !(credential instanceof Credential.Kv2 || credential instanceof Credential.StaticRole)
                && !(credential instanceof Credential.Lease lease
                        && review.answers().to(new Question.OfLease(lease.id())) instanceof Answer.Term term
                        && term.startedAt().isAfter(replacedAt.plus(Times.SKEW)));
    }
}
