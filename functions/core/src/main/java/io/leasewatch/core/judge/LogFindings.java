package io.leasewatch.core.judge;

import io.leasewatch.core.compare.Comparisons;
import io.leasewatch.core.compare.SecretUnderReview;
import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.holding.Fetched;
import io.leasewatch.core.policy.Key;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.vaultlog.LogCoverage;
import io.leasewatch.core.vaultlog.Read;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds what Vault's audit log shows beyond what the process holds: a later fetch, and what the log leaves out. */
final class LogFindings {
    private LogFindings() {}

    static List<Finding> find(@Nullable Fetched fetched, SecretUnderReview review) {
        if (fetched == null) {
            return List.of();
        }
        List<Finding> findings = new ArrayList<>();
        fetched.superseded().stream()
                .flatMap(superseded -> fetchedAgain(superseded, review).stream())
                .findFirst()
                .ifPresent(findings::add);
        if (fetched.coverage() != LogCoverage.COVERED) {
            findings.add(review.unknown(
                    Reason.NO_EVIDENCE,
                    "Vault's log does not cover the task: " + fetched.coverage().why()));
        } else if (review.secret().paths().isEmpty()) {
            findings.add(
                    review.unknown(Reason.NO_EVIDENCE, "Vault's log shows the task's login, and no read of a secret"));
        }
        return findings;
    }

    /** A newer KV v2 version or rotation needs no finding here, because Vault itself shows it. */
    private static Optional<Finding> fetchedAgain(Fetched.Superseded superseded, SecretUnderReview review) {
        Read held = superseded.held();
        if (held.kind() == Read.Kind.KV2
                || held.kind() == Read.Kind.STATIC_ROLE
                || superseded.origins().isEmpty()) {
            return Optional.empty();
        }
        Instant at = Times.min(superseded.fetchedAgainAt(), review.now());
        List<Expiry> ends = superseded.origins().stream()
                .map(origin -> Comparisons.named(origin, review).read(review).expiry())
                .filter(Objects::nonNull)
                .toList();
        // A lease can end sooner, with a token that the log hides. So only a certificate without one can wait.
        boolean canWait = held.lease() == null && !ends.isEmpty();
        Instant actBy = canWait
                ? Times.earliest(ends, end -> Expiry.actBy(end.issuedAt(), end.at(), review.lead()))
                : ends.isEmpty() ? null : at;
        String detail =
                "the task fetched %s again after the app started. Unless the app reloads (then set %s=latest), it holds the older one"
                        .formatted(held.path(), Key.HOLDS.label(""));
        return Optional.of(review.stale(
                Reason.RENDER_DRIFT, detail, new Due(Times.earliest(ends, Expiry::at), actBy, at, null, canWait)));
    }
}
