package io.leasewatch.cli.adopt;

/**
 * Whether a template with a lease asks Vault about the Agent's token. A refused lookup would stop the file from
 * rendering, and each answer makes the Agent run all its templates again.
 */
enum TokenLookup {
    /** {@code --follow-token}. */
    ALWAYS,
    /** {@code --no-follow-token}. */
    NEVER,
    /** Only if the token has Vault's default policy. */
    IF_ALLOWED,
    /** Not asked for, and either needless or unsafe. */
    LEFT_OUT;

    /** Whether the user chose it, so that a later run keeps it. */
    boolean chosen() {
        return this == ALWAYS || this == NEVER;
    }
}
