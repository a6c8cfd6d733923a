package io.leasewatch.core.leak;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.leak.HeldCredential.Currency;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes what a task has, from its evidence and from what the sources said. Where a time is in doubt, it is early. */
record HeldCredentials(Answers answers) {

    /**
     * A credential that a receipt or Vault's log names.
     *
     * @param since the earliest time at which the task can have read it
     */
    HeldCredential named(Credential origin, boolean pinnedByLabel, Instant since) {
        String path = origin.path();
        if (origin instanceof Credential.Lease lease) {
            return answers.to(new Question.OfLease(lease.id())) instanceof Answer.Term term
                    ? own(
                            CredentialCheck.Kind.LEASE,
                            path,
                            "lease of " + Times.format(term.issuedAt()),
                            null,
                            term.issuedAt())
                    : own(CredentialCheck.Kind.LEASE, path, "lease", null, since);
        }
        if (origin instanceof Credential.Certificate certificate) {
            String serial = certificate.serial();
            return serial.isEmpty()
                    ? own(CredentialCheck.Kind.CERTIFICATE, path, "certificate", null, since)
                    : own(CredentialCheck.Kind.CERTIFICATE, path, "serial " + serial, serial, since);
        }
        if (origin instanceof Credential.Kv2 kv) {
            return kv2(kv, kv.pinned() || pinnedByLabel, since);
        }
        if (origin instanceof Credential.StaticRole role) {
            Currency currency = answers.at(path) instanceof Answer.Rotation rotation
                    ? currency(!rotation.stamp().isAfter(role.stamp()))
                    : Currency.UNKNOWN;
            String held = "password of " + Times.format(role.stamp());
            return shared(CredentialCheck.Kind.STATIC_ROLE, path, held, null, since, currency, role.stamp());
        }
        return unversioned(CredentialCheck.Kind.KV1, path, answers.at(path), since);
    }

    /**
     * What a task got from a path that only a label names.
     *
     * @param copy what ECS injects, if the task got a copy. That was read from Vault when the copy was last written
     */
    HeldCredential labelled(VaultPath label, @Nullable String copy, Instant since) {
        Answer answer = copy == null ? null : answers.to(new Question.OfInjected(copy));
        if (answer instanceof Answer.Current current && current.changedAt() != null) {
            Instant copiedAt = Times.min(since, current.changedAt().plus(Times.SKEW));
            HeldCredential original = readAt(label, since, copiedAt);
            return original.currency() == Currency.OWN ? original.as(Currency.PINNED, copiedAt) : original;
        }
        HeldCredential read = readAt(label, since, since);
        return copy == null || read.currency() == Currency.SUPERSEDED ? read : read.as(Currency.UNKNOWN, null);
    }

    private HeldCredential readAt(VaultPath label, Instant since, Instant readAt) {
        String path = label.path();
        Answer answer = answers.at(path);
        if (label.pinned() > 0) {
            Instant written = answer instanceof Answer.Kv2 kv
                    ? kv.version(label.pinned())
                            .map(Answer.Kv2.Version::createdAt)
                            .orElse(null)
                    : null;
            String held = "version " + label.pinned() + ", pinned";
            return shared(CredentialCheck.Kind.KV2, path, held, label.pinned(), since, Currency.PINNED, written);
        }
        if (answer instanceof Answer.Kv2 kv) {
            Optional<Answer.Kv2.Version> read = kv.versions().stream()
                    .filter(version -> !version.createdAt().isAfter(readAt))
                    .reduce((earlier, later) -> later);
            boolean current =
                    read.filter(version -> version.number() == kv.current()).isPresent();
            String held = read.map(version -> "version " + version.number() + (current ? "" : " or later"))
                    .orElse("an unknown version");
            Instant written = read.map(Answer.Kv2.Version::createdAt).orElse(null);
            return shared(
                    CredentialCheck.Kind.KV2,
                    path,
                    held,
                    current ? kv.current() : null,
                    since,
                    currency(current),
                    written);
        }
        if (answer instanceof Answer.Rotation rotation) {
            boolean current = rotation.rotatedAt().isBefore(readAt);
            String held = current ? "password of " + Times.format(rotation.stamp()) : "an earlier password";
            Instant written = current ? rotation.rotatedAt() : null;
            return shared(CredentialCheck.Kind.STATIC_ROLE, path, held, null, since, currency(current), written);
        }
        if (answer instanceof Answer.Role role) {
            CredentialCheck.Kind kind =
                    role.certificates() ? CredentialCheck.Kind.CERTIFICATE : CredentialCheck.Kind.LEASE;
            return own(kind, path, Words.of(kind), null, since);
        }
        return unversioned(
                answer instanceof Answer.Current ? CredentialCheck.Kind.KV1 : CredentialCheck.Kind.UNKNOWN,
                path,
                answer,
                since);
    }

    /** A value that ECS put in a container's environment. */
    HeldCredential injected(String valueFrom, Instant since) {
        Answer answer = answers.to(new Question.OfInjected(valueFrom));
        // A partial ARN can't be told from a whole one, so the one that Secrets Manager gave is used where there is
        // one.
        Optional<InjectedName> name =
                answer instanceof Answer.Current current && current.name().startsWith("arn:")
                        ? InjectedName.of(current.name())
                        : InjectedName.of(valueFrom);
        HeldCredential value = unversioned(CredentialCheck.Kind.INJECTED, valueFrom, answer, since);
        return new HeldCredential(
                value.kind(),
                name.map(InjectedName::reference).orElse(valueFrom),
                name.map(InjectedName::spellings).orElse(Set.of(valueFrom)),
                value.held(),
                null,
                null,
                since,
                value.currency(),
                value.writtenAt());
    }

    /** A secret for which Vault gave no lease, version or date. */
    HeldCredential unleased(String path, Instant since) {
        return shared(CredentialCheck.Kind.UNKNOWN, path, "a value with no lease", null, since, Currency.CURRENT, null);
    }

    private HeldCredential kv2(Credential.Kv2 kv, boolean pinned, Instant since) {
        Answer answer = answers.at(kv.path());
        // Numbers start again when a secret is removed and written anew, so a later stamp means another version.
        Optional<Answer.Kv2.Version> known = answer instanceof Answer.Kv2 secret
                ? secret.version(kv.version())
                        .filter(version -> !version.stamp().isAfter(kv.stamp()))
                : Optional.empty();
        Currency currency = answer instanceof Answer.Kv2 secret
                ? currency(known.isPresent() && secret.current() == kv.version())
                : answer instanceof Answer.Absent ? Currency.SUPERSEDED : Currency.UNKNOWN;
        return shared(
                CredentialCheck.Kind.KV2,
                kv.path(),
                "version " + kv.version() + (pinned ? ", pinned" : ""),
                kv.version(),
                since,
                pinned ? Currency.PINNED : currency,
                known.map(Answer.Kv2.Version::createdAt).orElse(kv.stamp()));
    }

    private HeldCredential unversioned(CredentialCheck.Kind kind, String path, Answer answer, Instant since) {
        if (answer instanceof Answer.Pinned) {
            return shared(kind, path, "a pinned version", null, since, Currency.PINNED, null);
        }
        Instant changed = answer instanceof Answer.Current current ? current.changedAt() : null;
        boolean superseded = answer instanceof Answer.Absent || (changed != null && changed.isAfter(since));
        Currency currency = answer instanceof Answer.Unreachable ? Currency.UNKNOWN : currency(!superseded);
        return shared(
                kind, path, "value of " + Times.format(since), null, since, currency, superseded ? null : changed);
    }

    private static Currency currency(boolean current) {
        return current ? Currency.CURRENT : Currency.SUPERSEDED;
    }

    private HeldCredential own(
            CredentialCheck.Kind kind, String path, String held, @Nullable String serial, Instant takenAt) {
        return new HeldCredential(
                kind,
                path,
                Spellings.of(kind, path, answers.at(path)),
                held,
                null,
                serial,
                takenAt,
                Currency.OWN,
                null);
    }

    private HeldCredential shared(
            CredentialCheck.Kind kind,
            String path,
            String held,
            @Nullable Integer version,
            Instant since,
            Currency currency,
            @Nullable Instant writtenAt) {
        Answer answer = answers.at(path);
        return new HeldCredential(
                kind,
                kind == CredentialCheck.Kind.KV2 ? Spellings.kv2Name(path, answer) : path,
                Spellings.of(kind, path, answer),
                held,
                version,
                null,
                writtenAt == null ? since : Times.max(since, writtenAt),
                currency,
                writtenAt);
    }
}
