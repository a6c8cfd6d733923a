package io.leasewatch.lambda;

/** Started by the subscription to the log group that has Vault's audit log. */
public final class VaultLogHandler extends Handler {
    public VaultLogHandler() {
        super(VaultLogFunction.class);
    }
}
