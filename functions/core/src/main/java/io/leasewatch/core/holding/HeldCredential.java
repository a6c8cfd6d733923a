package io.leasewatch.core.holding;

import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.vaultlog.Read;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One credential that a task holds, or may hold.
 *
 * @param render the content that it is in; absent if no receipt lists one
 * @param read the task's read of it, if Vault's log has that
 * @param replacedAt when Vault's log shows that the task took another in its place
 * @param authRole for a lease whose token has no known accessor, the role that the token is from
 */
public record HeldCredential(
        Credential credential,
        Use use,
        SeenIn seenIn,
        @Nullable Render render,
        @Nullable Read read,
        @Nullable Instant replacedAt,
        Question.@Nullable OfAuthRole authRole) {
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
        return new HeldCredential(credential, use, seenIn, render, null, null, null);
    }

    static HeldCredential logged(Credential credential, Use use, Read read, @Nullable Instant replacedAt) {
        return new HeldCredential(credential, use, SeenIn.VAULT_LOG, null, read, replacedAt, null);
    }

    /** What must be looked up to judge it. */
    public Stream<Question> questions() {
        return Stream.concat(credential.questions().stream(), Stream.ofNullable(authRole));
    }

    /** A time by which the task had it, if the evidence shows one. */
    public @Nullable Instant takenBy() {
        return render != null && seenIn == SeenIn.RECEIPT ? render.at() : read == null ? null : read.at();
    }

    /** Only a receipt can confirm that a process holds a credential. */
    public Evidence evidence(Holding holding) {
        return seenIn == SeenIn.RECEIPT ? holding.evidence() : Evidence.INFERRED;
    }
}
