package io.leasewatch.core.compare;

import io.leasewatch.core.holding.HeldCredential;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Credential;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One held credential, with the result of comparing it with its source.
 *
 * @param takenAt the earliest time at which the task can have taken it
 * @param answer what its source said, which shows how its path can be spelt
 */
public record JudgedCredential(HeldCredential held, CredentialCheck check, Instant takenAt, Answer answer) {
    public Provenance provenance() {
        return check.provenance();
    }

    public boolean is(Provenance.Currency currency) {
        return provenance().currency() == currency;
    }

    /** The source, as an operator would name it. */
    public String source() {
        String path = held.credential().path();
        return switch (check.kind()) {
            case KV2 -> Spellings.kv2Name(path, answer);
            case INJECTED -> injectedName().map(InjectedName::reference).orElse(path);
            default -> path;
        };
    }

    /** Every path that means its source. */
    Set<String> spellings() {
        String path = held.credential().path();
        if (!held.credential().hasASource()) {
            return Set.of();
        }
        return check.kind() == CredentialCheck.Kind.INJECTED
                ? injectedName().map(InjectedName::spellings).orElse(Set.of(path))
                : Spellings.of(check.kind(), path, answer);
    }

    /** The KV v2 version, if it is certain. */
    public @Nullable Integer version() {
        return held.credential() instanceof Credential.Labelled && is(Provenance.Currency.SUPERSEDED)
                ? null
                : provenance().version();
    }

    /** Whether it dates from before this time. A value that tasks share dates from when it was written, whenever it was read. */
    public boolean datesFromBefore(Instant time) {
        return takenAt.isBefore(time)
                || switch (provenance().currency()) {
                    case CURRENT, PINNED -> writtenBefore(time);
                    case SUPERSEDED -> provenance().writtenAt() == null || writtenBefore(time);
                    case OWN, UNKNOWN -> false;
                };
    }

    /** Whether it was taken since this time, and yet may be a value that was written before. */
    public boolean mayDateFromBefore(Instant time) {
        return switch (provenance().currency()) {
            case CURRENT, PINNED -> provenance().writtenAt() == null;
            case UNKNOWN -> provenance().writtenAt() == null || writtenBefore(time);
            case OWN, SUPERSEDED -> false;
        };
    }

    private boolean writtenBefore(Instant time) {
        Instant writtenAt = provenance().writtenAt();
        return writtenAt != null && writtenAt.isBefore(time);
    }

    /** A partial ARN can't be told from a whole one, so the one that Secrets Manager gave is used where there is one. */
    private Optional<InjectedName> injectedName() {
        return InjectedName.of(
                answer instanceof Answer.Current current && current.name().startsWith("arn:")
                        ? current.name()
                        : held.credential().path());
    }
}
