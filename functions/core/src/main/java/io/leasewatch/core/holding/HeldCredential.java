package io.leasewatch.core.holding;

import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Credential;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One credential that a task holds, or may hold.
 *
 * @param render the content that it is in; absent if no receipt lists one
 * @param readAt when Vault's log shows that the task read it
 * @param replacedAt when Vault's log shows that the task took another in its place
 */
public record HeldCredential(
        Credential credential,
        Use use,
        SeenIn seenIn,
        @Nullable Render render,
        @Nullable Instant readAt,
        @Nullable Instant replacedAt) {
    /** Where in the task it is. */
    public enum Use {
        /** The process holds it, so it decides the verdict. */
        LOADED,
        /** It is in the file, which the process has not loaded yet. */
        RENDERED,
        /** It is somewhere else in the task. That matters only after a leak. */
        OTHER
    }

    /** What shows that the task holds it. */
    public enum SeenIn {
        RECEIPT,
        VAULT_LOG,
        LABEL,
        TASK_DEFINITION
    }

    static HeldCredential of(Credential credential, Use use, SeenIn seenIn, @Nullable Render render) {
        return new HeldCredential(credential, use, seenIn, render, null, null);
    }

    /** A time by which the task had it, if the evidence shows one. */
    public @Nullable Instant takenBy() {
        return render != null && seenIn == SeenIn.RECEIPT ? render.at() : readAt;
    }

    /** Only a receipt can confirm that a process holds a credential. */
    public Evidence evidence(Holding holding) {
        return seenIn == SeenIn.RECEIPT ? holding.evidence() : Evidence.INFERRED;
    }
}
