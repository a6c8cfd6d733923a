package io.leasewatch.core.finding;

/** Why a secret is not fresh. */
public enum Reason {
    RENDER_DRIFT(Verdict.STALE),
    LEASE_GONE(Verdict.STALE),
    LEASE_EXPIRING(Verdict.STALE),
    SOURCE_CHANGED(Verdict.STALE),
    CERT_EXPIRING(Verdict.STALE),
    CERT_REVOKED(Verdict.STALE),
    SOURCE_DELETED(Verdict.UNKNOWN),
    SOURCE_UNREACHABLE(Verdict.UNKNOWN),
    NO_EVIDENCE(Verdict.UNKNOWN),
    BAD_CONFIG(Verdict.UNKNOWN),
    /** The credential may still work, and an operator has asked for its holders to be replaced. */
    REPLACE_REQUESTED(Verdict.STALE);

    private final Verdict verdict;

    Reason(Verdict verdict) {
        this.verdict = verdict;
    }

    public Verdict verdict() {
        return verdict;
    }
}
