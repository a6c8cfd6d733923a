package io.leasewatch.core.finding;

import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.source.Change;
import org.jspecify.annotations.Nullable;

/**
 * One reason why a secret is not fresh.
 *
 * @param detail a message for the user; it holds no secret value, lease id or token
 * @param change the version that the task lacks, if a source that services share has changed
 * @param holdsRestart whether it is a reason not to replace the task, as a new one might not start or might be
 *     forbidden. A problem that only keeps us from judging this one secret is not
 */
public record Finding(
        String secret,
        Reason reason,
        Evidence evidence,
        String detail,
        Due due,
        @Nullable Change change,
        boolean holdsRestart) {
    public static Finding of(
            String secret, Reason reason, Evidence evidence, String detail, Due due, @Nullable Change change) {
        return new Finding(
                secret,
                reason,
                evidence,
                detail,
                due,
                change,
                reason == Reason.SOURCE_DELETED || reason == Reason.SOURCE_UNREACHABLE || reason == Reason.BAD_CONFIG);
    }

    /** The same finding, for a problem that says nothing about whether a new task could start. */
    public Finding withoutHold() {
        return new Finding(secret, reason, evidence, detail, due, change, false);
    }

    public boolean stale() {
        return reason.verdict() == Verdict.STALE;
    }

    /** Whether the secret's source is deleted, or could not be seen. */
    public boolean sourceUnavailable() {
        return reason == Reason.SOURCE_DELETED || reason == Reason.SOURCE_UNREACHABLE;
    }

    public FindingKey key() {
        return new FindingKey(secret, reason);
    }
}
