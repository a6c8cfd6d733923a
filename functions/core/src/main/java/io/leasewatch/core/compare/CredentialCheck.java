package io.leasewatch.core.compare;

import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One credential compared with its source. There is a check whether or not anything is wrong.
 *
 * @param state what the source says, in words
 * @param held what the process holds, in words
 * @param warning something that will go wrong, though it has not yet
 * @param unchecked what could be wrong with it unseen
 */
public record CredentialCheck(
        Kind kind,
        String source,
        String state,
        String held,
        Provenance provenance,
        List<Finding> findings,
        @Nullable Expiry expiry,
        @Nullable String warning,
        Set<BlindSpot> unchecked) {
    public enum Kind {
        LEASE,
        KV2,
        KV1,
        STATIC_ROLE,
        CERTIFICATE,
        INJECTED,
        /** A path whose mount could not be read, or a secret with no lease, version or date. */
        UNKNOWN
    }

    static CredentialCheck of(Kind kind, String source, String state, String held) {
        return new CredentialCheck(kind, source, state, held, Provenance.OWN, List.of(), null, null, Set.of());
    }

    CredentialCheck with(Provenance known) {
        return new CredentialCheck(kind, source, state, held, known, findings, expiry, warning, unchecked);
    }

    CredentialCheck with(Finding finding) {
        return withFindings(Stream.concat(findings.stream(), Stream.of(finding)).toList());
    }

    CredentialCheck with(BlindSpot spot) {
        Set<BlindSpot> more = EnumSet.of(spot);
        more.addAll(unchecked);
        return new CredentialCheck(kind, source, state, held, provenance, findings, expiry, warning, more);
    }

    CredentialCheck expiring(@Nullable Expiry when) {
        return new CredentialCheck(kind, source, state, held, provenance, findings, when, warning, unchecked);
    }

    CredentialCheck warning(String text) {
        return new CredentialCheck(kind, source, state, held, provenance, findings, expiry, text, unchecked);
    }

    /** For a source that a new task would not read, so that its loss is no reason to keep the old one. */
    CredentialCheck noLongerRead() {
        return withFindings(findings.stream()
                .map(finding -> finding.reason() == Reason.SOURCE_DELETED ? finding.withoutHold() : finding)
                .toList());
    }

    private CredentialCheck withFindings(List<Finding> updated) {
        return new CredentialCheck(kind, source, state, held, provenance, updated, expiry, warning, unchecked);
    }
}
