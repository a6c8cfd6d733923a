package io.leasewatch.core.leak;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.ChangeRecord;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A secret under the path that was asked about, as it is now.
 *
 * @param shared whether tasks get the same value, and not a lease or a certificate each
 * @param version the current KV v2 version
 * @param writtenAt when the current value was written, at the earliest; absent if that is not known
 * @param cutoff a time after every earlier value was written, and not after the current one was
 */
public record Source(
        String source,
        String kind,
        boolean shared,
        @Nullable Integer version,
        @Nullable Instant writtenAt,
        @Nullable Instant cutoff) {
    /** Empty if the secret has been deleted, since no task can read it again. */
    static Optional<Source> of(String source, CredentialCheck.Kind kind, Answer answer, Answers answers) {
        if (answer instanceof Answer.Role role) {
            return Optional.of(
                    own(source, role.certificates() ? CredentialCheck.Kind.CERTIFICATE : CredentialCheck.Kind.LEASE));
        }
        if (kind == CredentialCheck.Kind.LEASE || kind == CredentialCheck.Kind.CERTIFICATE) {
            return Optional.of(own(source, kind));
        }
        if (answer instanceof Answer.Kv2 kv) {
            return Optional.of(shared(
                    kv.name(),
                    CredentialCheck.Kind.KV2,
                    kv.current(),
                    createdAt(kv, kv.current()),
                    createdAt(kv, kv.current() - 1)));
        }
        if (answer instanceof Answer.Rotation rotation) {
            return Optional.of(shared(source, CredentialCheck.Kind.STATIC_ROLE, null, rotation.rotatedAt(), null));
        }
        if (answer instanceof Answer.Current current) {
            ChangeRecord seen = answers.changeRecords().get(current.name());
            return Optional.of(
                    shared(source, kind, null, seen == null ? current.changedAt() : seen.changedAfter(), null));
        }
        return answer instanceof Answer.Absent || answer instanceof Answer.Pinned
                ? Optional.empty()
                : Optional.of(shared(source, kind, null, null, null));
    }

    private static @Nullable Instant createdAt(Answer.Kv2 secret, int version) {
        return secret.version(version).map(Answer.Kv2.Version::createdAt).orElse(null);
    }

    private static Source own(String source, CredentialCheck.Kind kind) {
        return new Source(source, Words.of(kind), false, null, null, null);
    }

    /** Vault's times are corrected for its clock anew at each look, so the cutoff keeps its distance from both writes. */
    private static Source shared(
            String source,
            CredentialCheck.Kind kind,
            @Nullable Integer version,
            @Nullable Instant writtenAt,
            @Nullable Instant earlier) {
        Instant cutoff = writtenAt == null ? null : writtenAt.minus(Times.SKEW).truncatedTo(ChronoUnit.SECONDS);
        if (writtenAt != null
                && earlier != null
                && Duration.between(earlier, writtenAt).compareTo(Times.SKEW.multipliedBy(3)) < 0) {
            cutoff = earlier.plus(Duration.between(earlier, writtenAt).dividedBy(2));
        }
        return new Source(source, Words.of(kind), true, version, writtenAt, cutoff);
    }

    /** Whether a new task would still read a value that is known to date from before this time. */
    public boolean unchangedSince(Instant time, SecretPath path) {
        return writtenAt != null
                && writtenAt.isBefore(time)
                && (path.version() == 0 || Objects.equals(version, path.version()));
    }

    /** Such as "version 3 of secret/app". */
    public String currentValue() {
        return (version == null ? "the value" : "version " + version) + " of " + source;
    }
}
