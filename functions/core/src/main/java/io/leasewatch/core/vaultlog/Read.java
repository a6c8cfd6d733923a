package io.leasewatch.core.vaultlog;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that a task took from one path. It is stored by its field names.
 *
 * @param at when the log first shows it, on Vault's clock
 * @param pinned whether the task asked for this KV v2 version by its number
 * @param digest of the hashes that the log has for a secret's data
 * @param stamp a static role's last rotation, or a certificate's end
 * @param serial a certificate's, where the mount logs it in clear
 */
public record Read(
        Kind kind,
        String path,
        Instant at,
        @Nullable LeaseId lease,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) int version,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean pinned,
        @Nullable String digest,
        @Nullable Instant stamp,
        @Nullable String serial) {

    public enum Kind {
        LEASE,
        KV2,
        KV1,
        STATIC_ROLE,
        CERTIFICATE,
        /** The response was wrapped, so the log does not tie its content to the task. */
        WRAPPED,
        /** The task made another token, whose entries name no task. */
        CHILD_TOKEN,
        /** The path is in another namespace than the one that leasewatch asks. */
        OTHER_NAMESPACE
    }

    static Read of(Kind kind, String path, Instant at, @Nullable String digest) {
        return new Read(kind, path, at, null, 0, false, digest, null, null);
    }

    /** The path as a label would name it. A pinned version is a secret of its own. */
    public VaultPath source() {
        return new VaultPath(path, pinned ? version : 0);
    }

    /** Whether a label or a receipt means this path. Either may leave out the {@code data/} of a KV v2 path. */
    public boolean isAt(String spelling) {
        return path.equals(spelling)
                || (kind == Kind.KV2 && path.replaceFirst("/data/", "/").equals(spelling));
    }

    /** Whether a label means this read. One that pins no version also means a read that does. */
    public boolean isNamedBy(VaultPath label) {
        return isAt(label.path()) && (label.pinned() == 0 || label.pinned() == version);
    }

    /** Whether a receipt means this read. A pinned version and the newest one are different secrets. */
    public boolean isNamedBy(Credential origin) {
        return isAt(origin.path())
                && (!(origin instanceof Credential.Kv2 kv) || !(pinned || kv.pinned()) || kv.version() == version);
    }

    /** What was taken, whenever that was. */
    public Read content() {
        return new Read(kind, path, Instant.EPOCH, lease, version, pinned, digest, stamp, serial);
    }

    @Override
    public String toString() {
        return Words.of(kind) + " from " + source() + " at " + at;
    }
}
