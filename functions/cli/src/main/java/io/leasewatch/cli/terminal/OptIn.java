package io.leasewatch.cli.terminal;

import io.leasewatch.core.policy.Key;

/** How every command tells a user to opt a service in. */
public final class OptIn {
    /** The one tag that opts a service in. */
    public static final String TAG = Key.CHANGE_MODE.label("") + "=restart";

    /** The tag alone shows no secret of Vault's, and leaves such a service unknown. */
    public static final String ADVICE =
            "tag a service with " + TAG + "; one that uses Vault also needs Vault's log or the hook";

    private OptIn() {}
}
