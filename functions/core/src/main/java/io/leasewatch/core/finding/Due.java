package io.leasewatch.core.finding;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The times that a stale finding sets. Each is absent where it does not apply.
 *
 * @param deadline when the credential fails
 * @param actBy the latest time at which to start a restart or reload
 * @param changedAt the latest change, from which the {@code settle} time is counted
 * @param renderBy when a healthy Agent will have rendered a replacement
 * @param reissued whether the file merely has a newer lease or certificate than the loaded one
 * @param undecidedUntil until when to wait for evidence that is on its way, and that may show that a write changed nothing
 */
public record Due(
        @Nullable Instant deadline,
        @Nullable Instant actBy,
        @Nullable Instant changedAt,
        @Nullable Instant renderBy,
        boolean reissued,
        @Nullable Instant undecidedUntil) {
    public static final Due NEVER = new Due(null, null, null, null, false, null);

    /** A dead credential is due now, and there is no time to wait for the Agent. */
    public static Due dead(Instant since) {
        return new Due(since, since, null, since, false, null);
    }
}
