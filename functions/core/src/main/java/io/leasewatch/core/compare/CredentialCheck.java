package io.leasewatch.core.compare;

import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One credential compared with its source. There is a reading whether or not anything is wrong.
 *
 * @param state what the source says, in words
 * @param held what the process holds, in words
 * @param warning something that will go wrong, though it has not yet
 */
public record CredentialCheck(
        Kind kind,
        String source,
        String state,
        String held,
        List<Finding> findings,
        @Nullable Expiry expiry,
        @Nullable String warning) {
    public enum Kind {
        LEASE,
        KV2,
        KV1,
        STATIC_ROLE,
        CERTIFICATE,
        INJECTED,
        /** A path whose mount could not be read. */
        UNKNOWN
    }

    public static CredentialCheck of(Kind kind, String source, String state, String held) {
        return new CredentialCheck(kind, source, state, held, List.of(), null, null);
    }

    CredentialCheck with(Finding finding) {
        return new CredentialCheck(
                kind,
                source,
                state,
                held,
                Stream.concat(findings.stream(), Stream.of(finding)).toList(),
                expiry,
                warning);
    }

    CredentialCheck expiring(@Nullable Expiry when) {
        return new CredentialCheck(kind, source, state, held, findings, when, warning);
    }

    /** For a source that a new task would not read, so that its loss is no reason to keep the old one. */
    CredentialCheck noLongerRead() {
        List<Finding> kept = findings.stream()
                .map(finding -> finding.reason() == Reason.SOURCE_DELETED ? finding.withoutHold() : finding)
                .toList();
        return new CredentialCheck(kind, source, state, held, kept, expiry, warning);
    }

    CredentialCheck warning(String text) {
        return new CredentialCheck(kind, source, state, held, findings, expiry, text);
    }
}
