package io.leasewatch.core.vaultlog;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that a task took from one path. It is stored by its field names.
 *
 * @param at when the log first shows it, on Vault's clock
 * @param pinned whether the task asked for this KV v2 version by its number
 * @param digest of the hashes that the log has for a secret's data
 * @param stamp a static role's last rotation, or a certificate's end
 * @param serial a certificate's, where the mount logs it in clear
 * @param serialDigest of the hash that the log has in place of a serial
 * @param token names the token that it was read with, among {@link Session#tokens}
 * @param subject a digest of the names that a certificate was asked for
 * @param numbers whether the data has a number, which is in clear in a read and hashed in a write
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
        @Nullable String serial,
        @Nullable String serialDigest,
        @Nullable String token,
        @Nullable String subject,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean numbers) {

    public enum Kind {
        LEASE,
        KV2,
        KV1,
        STATIC_ROLE,
        CERTIFICATE,
        /** A secret with no lease, version or date, such as an AWS static key. One that each request makes anew has no digest. */
        UNDATED,
        /** A KV secret that was not there. The stamp is a later time at which it was. */
        MISSED,
        /** The audit device left out the response's data. */
        DATA_EXCLUDED,
        /** The response was wrapped, so the log does not tie its content to the task. */
        WRAPPED,
        /** The task made another token, whose entries name no task. */
        CHILD_TOKEN,
        /** The path is in another namespace than the one that leasewatch asks. */
        OTHER_NAMESPACE
    }

    static Read of(Kind kind, String path, Instant at, @Nullable String digest) {
        return new Read(kind, path, at, null, 0, false, digest, null, null, null, null, null, false);
    }

    static Read missed(String path, Instant at, Instant thereAt) {
        return new Read(Kind.MISSED, path, at, null, 0, false, null, thereAt, null, null, null, null, false);
    }

    static Read lease(String path, Instant at, LeaseId lease) {
        return new Read(Kind.LEASE, path, at, lease, 0, false, null, null, null, null, null, null, false);
    }

    static Read kv2(String path, Instant at, int version, boolean pinned, @Nullable String digest, boolean numbers) {
        return new Read(Kind.KV2, path, at, null, version, pinned, digest, null, null, null, null, null, numbers);
    }

    static Read staticRole(String path, Instant at, @Nullable String digest, @Nullable Instant rotatedAt) {
        return new Read(Kind.STATIC_ROLE, path, at, null, 0, false, digest, rotatedAt, null, null, null, null, false);
    }

    /** The path as a label would name it. A pinned version is a secret of its own. */
    public VaultPath source() {
        return new VaultPath(path, pinned ? version : 0);
    }

    /** Whether a label or a receipt means this path. Either may leave out the {@code data/} of a KV v2 path. */
    public boolean isAt(String spelling) {
        return path.equals(spelling)
                || ((kind == Kind.KV2 || kind == Kind.MISSED)
                        && VaultPath.withoutData(path).anyMatch(spelling::equals));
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
        return new Read(
                kind, path, Instant.EPOCH, lease, version, pinned, digest, stamp, serial, null, null, null, false);
    }

    /** Whether both have the same {@link #content}. Most that differ do so in the lease or the digest, which need no copy. */
    boolean tookTheSame(Read other) {
        return Objects.equals(lease, other.lease)
                && Objects.equals(digest, other.digest)
                && content().equals(other.content());
    }

    @Override
    public String toString() {
        return Words.of(kind) + " from " + source() + " at " + at;
    }

    Read by(@Nullable String caller) {
        return new Read(
                kind, path, at, lease, version, pinned, digest, stamp, serial, serialDigest, caller, subject, numbers);
    }

    /** Whether each read gives a credential of its own, and leaves the earlier ones working. */
    public boolean issued() {
        return kind == Kind.LEASE || kind == Kind.CERTIFICATE;
    }

    /** What must be looked up to judge it. The log hashes a KV version's creation time, so the time of the read stands in for that. */
    public List<Credential> credentials() {
        // The log hashes a token's accessor.
        Stream<Credential> leased = Stream.ofNullable(lease).map(id -> new Credential.Lease(id, null, true));
        Instant time = Objects.requireNonNullElse(stamp, at);
        return Stream.concat(
                        leased,
                        Stream.ofNullable(
                                switch (kind) {
                                    case KV2 -> new Credential.Kv2(path, pinned, version, at);
                                    case KV1 -> new Credential.Kv1(path);
                                    case STATIC_ROLE -> new Credential.StaticRole(path, time);
                                    case CERTIFICATE ->
                                        new Credential.Certificate(path, Objects.requireNonNullElse(serial, ""), time);
                                    case UNDATED -> new Credential.Undated(path);
                                    case MISSED -> new Credential.Missed(path, time);
                                    case LEASE, DATA_EXCLUDED, WRAPPED, CHILD_TOKEN, OTHER_NAMESPACE -> null;
                                }))
                .toList();
    }
}
