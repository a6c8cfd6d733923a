package io.leasewatch.core.judge;

import io.leasewatch.core.compare.Comparisons;
import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.compare.FileCertificates;
import io.leasewatch.core.compare.JudgingInputs;
import io.leasewatch.core.compare.SecretUnderReview;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.holding.HeldSecret;
import io.leasewatch.core.holding.Holding;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on one secret of one task, with its evidence.
 *
 * @param renderBy when to stop waiting for the Agent to render; present only while the file is behind its source
 * @param reloadObstacle why the signal or script that its labels ask for can't be relied on, if so
 */
public record JudgedSecret(
        SecretPolicy policy,
        Holding holding,
        List<CredentialCheck> checks,
        List<Finding> findings,
        @Nullable Instant renderBy,
        Depth depth,
        @Nullable String reloadObstacle) {

    static JudgedSecret of(HeldSecret held, ObservedTask task, JudgingInputs inputs) {
        SecretPolicy secret = held.policy();
        Holding holding = held.holding();
        var review = SecretUnderReview.asHeld(secret, holding, inputs);
        if (task.receiptStatus() instanceof ReceiptStatus.Unread unread
                && (secret.file() != null || secret.options().command() != null)) {
            Finding blind = review.unknown(Reason.SOURCE_UNREACHABLE, "its receipt could not be read: " + unread.why());
            return new JudgedSecret(secret, holding, List.of(), List.of(blind), null, Depth.NONE, null);
        }
        List<CredentialCheck> ofSources = Comparisons.read(review);
        List<CredentialCheck> checks = withFileCertificates(ofSources, review);
        List<Finding> findings = new ArrayList<>();
        Drift.find(review).ifPresent(findings::add);
        findings.addAll(LogFindings.find(held.fetched(), review));
        checks.forEach(check -> findings.addAll(check.findings()));
        if (findings.isEmpty()) {
            SyncedCopy.doubt(review).ifPresent(findings::add);
        }
        findings.addAll(ReceiptProblems.find(task, review));

        List<CredentialCheck> ofFile = holding.drifted()
                ? withFileCertificates(Comparisons.read(review.asRendered()), review.asRendered())
                : checks;
        List<Finding> behind = ofFile.stream()
                .flatMap(check -> check.findings().stream())
                .filter(Finding::stale)
                .toList();
        String obstacle = ReloadLimits.obstacle(secret, holding, checks, task.definition());
        Instant renderBy = secret.file() == null
                ? ReloadLimits.unseenRenderBy(secret, behind, task.definition(), inputs.now())
                : Times.earliest(behind, finding -> finding.due().renderBy());
        return new JudgedSecret(
                secret, holding, checks, List.copyOf(findings), renderBy, Depth.of(review, ofSources), obstacle);
    }

    private static List<CredentialCheck> withFileCertificates(
            List<CredentialCheck> ofSources, SecretUnderReview review) {
        return Stream.concat(ofSources.stream(), FileCertificates.read(review).stream())
                .toList();
    }

    /** The same verdict, with these findings too. */
    public JudgedSecret with(List<Finding> more) {
        return new JudgedSecret(
                policy,
                holding,
                checks,
                Stream.concat(findings.stream(), more.stream()).toList(),
                renderBy,
                depth,
                reloadObstacle);
    }

    /** Whether an operator has asked for its task to be replaced. */
    public boolean replaceRequested() {
        return findings.stream().anyMatch(finding -> finding.reason() == Reason.REPLACE_REQUESTED);
    }

    public Verdict verdict() {
        return Verdict.of(findings);
    }

    public List<Finding> staleFindings() {
        return findings.stream().filter(Finding::stale).toList();
    }

    public @Nullable Instant actBy() {
        return Times.earliest(findings, finding -> finding.due().actBy());
    }

    /** Whether a lease or certificate was issued again, and no shared source has changed. */
    public boolean reissued() {
        return findings.stream().anyMatch(finding -> finding.due().reissued())
                && changes().isEmpty();
    }

    /** Whether all that is wrong is a re-issue, so that a restart can wait for the act-by time. */
    public boolean deferrable() {
        return policy.options().timing().when() == Options.When.NEEDED
                && staleFindings().stream().allMatch(finding -> finding.due().reissued());
    }

    /** Whether Vault has changed and the copy that ECS injects has not, so that a new task would get the old value. */
    public boolean awaitsSync() {
        boolean onlyRequested = replaceRequested()
                && findings.stream().allMatch(finding -> finding.reason() == Reason.REPLACE_REQUESTED);
        return policy.valueFrom() != null
                && !onlyRequested
                && checks.stream()
                        .filter(check -> check.kind() == CredentialCheck.Kind.INJECTED)
                        .allMatch(check -> Verdict.of(check.findings()) != Verdict.STALE);
    }

    public List<Change> changes() {
        return findings.stream().map(Finding::change).filter(Objects::nonNull).toList();
    }
}
