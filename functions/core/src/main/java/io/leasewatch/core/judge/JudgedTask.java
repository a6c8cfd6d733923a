package io.leasewatch.core.judge;

import io.leasewatch.core.compare.JudgedCredential;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.vaultlog.LoggedTask;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on one running task.
 *
 * @param unwatched the credentials that no secret names. They have no part in the verdict
 * @param findings those of its secrets, and those about the task as a whole
 */
public record JudgedTask(
        ObservedTask observed, List<JudgedSecret> secrets, List<JudgedCredential> unwatched, List<Finding> findings) {
    /** How long a new task's first receipt may take before its absence means anything. */
    private static final Duration FIRST_RECEIPT = Duration.ofMinutes(2);

    /** The same for its first entries in Vault's audit log. CloudWatch Logs usually delivers within three minutes. */
    private static final Duration FIRST_ENTRIES = Duration.ofMinutes(5);

    public Task task() {
        return observed.task();
    }

    public Verdict verdict() {
        return Verdict.of(findings);
    }

    /** What is wrong with how the task is set up or watched, although no secret is stale because of it. */
    public List<String> warnings() {
        return TaskWarnings.about(this);
    }

    public boolean stale() {
        return verdict() == Verdict.STALE;
    }

    public @Nullable Instant deadline() {
        return Times.earliest(findings, finding -> finding.due().deadline());
    }

    /** When the oldest stale content that the task holds was rendered or read. */
    public @Nullable Instant oldestStaleLoad() {
        return Times.earliest(
                secrets,
                secret -> secret.verdict() == Verdict.STALE ? secret.holding().datesFrom() : null);
    }

    /** Whether it is so new that its first receipt, or its first entries in Vault's audit log, are probably on their way. */
    public boolean awaitsReceipt(Instant now) {
        return awaitsLog(now)
                || (observed.receiptStatus() instanceof ReceiptStatus.Missing
                        && observed.policy().needsReceipt()
                        && observed.definition().hasReporter()
                        && now.isBefore(task().runningSince().plus(FIRST_RECEIPT)));
    }

    private boolean awaitsLog(Instant now) {
        LoggedTask log = observed.log();
        return log != null
                && log.awaitsEntries()
                && !(observed.receiptStatus() instanceof ReceiptStatus.Filed)
                && findings.stream().anyMatch(finding -> finding.reason() == Reason.NO_EVIDENCE)
                && now.isBefore(task().runningSince().plus(FIRST_ENTRIES));
    }
}
