package io.leasewatch.core.compare;

/** What could be wrong with a fresh secret. docs/reference/credentials.md says why no evidence decides each. */
public enum BlindSpot {
    UNLEASED_PART("whether the part of the file that has no lease still works"),
    FILE_CONTENT("whether what is in the file still works, and whether its renderer keeps it current"),
    VERSION("which version the process holds; that is inferred from times"),
    USER_REMOVED("whether the lease's user was removed outside Vault"),
    TOKEN("when the lease's token ends, which ends the lease too"),
    MAX_TTL("when the lease reaches its max_ttl; that shows only once a renewal is short or late"),
    NEXT_ROTATION("when the next rotation comes; the old password fails at that moment"),
    ISSUER("whether the certificate's issuer is revoked, or has expired if no watched file has it"),
    REVOCATION("whether the certificate is revoked, unless Vault's log shows that"),
    NO_STORE("whether the certificate is revoked; with no_store, Vault learns of that only by its PEM"),
    CERTIFICATE_TOKEN("whether the certificate ends with its token, unless the policy may read its role"),
    COMMAND_IGNORED("whether the app acted on its last signal or script; leasewatch.confirm checks that"),
    FIRST_RENDER("what the app loaded; it notes no load, so the first render is assumed");

    private final String words;

    BlindSpot(String words) {
        this.words = words;
    }

    /** Completes "not checked: ...". */
    public String words() {
        return words;
    }
}
