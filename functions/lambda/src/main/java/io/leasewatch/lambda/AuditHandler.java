package io.leasewatch.lambda;

/** Invoked by hand. */
public final class AuditHandler extends Handler {
    public AuditHandler() {
        super(AuditFunction.class);
    }
}
