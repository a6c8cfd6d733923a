package io.leasewatch.core.judge;

import io.leasewatch.core.compare.BlindSpot;
import io.leasewatch.core.compare.Comparisons;
import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.compare.JudgedCredential;
import io.leasewatch.core.compare.JudgingInputs;
import io.leasewatch.core.compare.SecretUnderReview;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.holding.HeldCredential;
import io.leasewatch.core.holding.HeldSecret;
import io.leasewatch.core.holding.Holding;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on one secret of one task, with its evidence.
 *
 * @param credentials all that belong to it, also those that the process has not loaded
 * @param checks those of the credentials that the process has loaded
 * @param renderBy when to stop waiting for the Agent to render; present only while the file is behind its source
 * @param reloadObstacle why the signal or script that its labels ask for can't be relied on, if so
 */
public record JudgedSecret(
        SecretPolicy policy,
        Holding holding,
        List<JudgedCredential> credentials,
        List<CredentialCheck> checks,
        List<Finding> findings,
        @Nullable Instant renderBy,
        Depth depth,
        @Nullable String reloadObstacle) {
    static JudgedSecret of(HeldSecret held, ObservedTask task, JudgingInputs inputs) {
        SecretPolicy secret = held.policy();
        Holding holding = held.holding();
        var review = SecretUnderReview.asHeld(task, secret, holding, inputs);
        List<JudgedCredential> all = Comparisons.judge(task, held, inputs);
        List<Finding> findings = new ArrayList<>();
        if (task.receiptStatus() instanceof ReceiptStatus.Unread unread
                && (secret.file() != null || secret.options().command() != null || holding.coverage() != null)) {
            findings.add(review.unknown(Reason.SOURCE_UNREACHABLE, "its receipt could not be read: " + unread.why()));
            Replacements.find(task, review, all).forEach(findings::add);
            return new JudgedSecret(secret, holding, all, List.of(), List.copyOf(findings), null, Depth.NONE, null);
        }
        List<JudgedCredential> loaded = used(all, HeldCredential.Use.LOADED);
        List<CredentialCheck> checks = loaded.stream()
                .filter(each -> !(each.held().credential() instanceof Credential.Undated)
                        || each.held().read() != null)
                .map(JudgedCredential::check)
                .distinct()
                .toList();
        Drift.find(review, loaded).ifPresent(findings::add);
        findings.addAll(LogFindings.find(review, loaded));
        checks.forEach(check -> findings.addAll(check.findings()));
        if (findings.isEmpty()) {
            SyncedCopy.doubt(review, loaded).ifPresent(findings::add);
        }
        findings.addAll(ReceiptProblems.find(task, review));
        Replacements.find(task, review, all).forEach(findings::add);

        boolean fileDiffers = holding.drifted() && !Objects.equals(holding.rendered(), holding.loaded());
        List<Finding> behind = (fileDiffers ? used(all, HeldCredential.Use.RENDERED) : loaded)
                .stream()
                        .flatMap(each -> each.check().findings().stream())
                        .filter(Finding::stale)
                        .toList();
        Instant renderBy = secret.file() == null
                ? ReloadLimits.unseenRenderBy(secret, behind, task.definition(), inputs.now())
                : Times.earliest(behind, finding -> finding.due().renderBy());
        if (renderBy == null && SplitPairs.keyBeside(task, secret).isPresent()) {
            renderBy =
                    review.renderBy(Objects.requireNonNull(holding.rendered()).at());
        }
        return new JudgedSecret(
                secret,
                holding,
                all,
                checks,
                List.copyOf(findings),
                renderBy,
                Depth.of(holding, loaded),
                ReloadLimits.obstacle(secret, holding, checks, task.definition()));
    }

    private static List<JudgedCredential> used(List<JudgedCredential> all, HeldCredential.Use use) {
        return all.stream().filter(each -> each.held().use() == use).toList();
    }

    /** What could be wrong with it unseen. */
    public Set<BlindSpot> unchecked() {
        Set<BlindSpot> spots = EnumSet.noneOf(BlindSpot.class);
        Render loaded = holding.loaded();
        if (depth == Depth.NONE) {
            return spots;
        }
        if (depth == Depth.FILE) {
            spots.add(
                    loaded != null
                                    && !loaded.knownOrigins().isEmpty()
                                    && !loaded.unleased().isEmpty()
                            ? BlindSpot.UNLEASED_PART
                            : BlindSpot.FILE_CONTENT);
        } else if (depth == Depth.TIME) {
            spots.add(BlindSpot.VERSION);
        }
        checks.forEach(check -> spots.addAll(check.unchecked()));
        if (holding.evidence() == Evidence.DELIVERED) {
            spots.add(BlindSpot.COMMAND_IGNORED);
        } else if (holding.evidence() == Evidence.INFERRED && loaded != null) {
            spots.add(BlindSpot.FIRST_RENDER);
        }
        return spots;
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

    /**
     * Until when a restart waits for evidence that a KV write changed nothing for the task. Null unless that could make the secret
     * fresh. The label {@code await-render} overrides what the evidence suggests.
     */
    public @Nullable Instant undecidedUntil() {
        Boolean chosen = policy.options().timing().awaitRender();
        if (chosen != null) {
            return chosen && !holding.drifted() && !replaceRequested() ? renderBy : null;
        }
        List<Finding> stale = staleFindings();
        return stale.stream()
                        .allMatch(finding -> finding.due().undecidedUntil() != null
                                || finding.due().reissued())
                ? Times.earliest(stale, finding -> finding.due().undecidedUntil())
                : null;
    }
}
