package io.leasewatch.lambda;

/** Started by the receipt queue. */
public final class ReceiveHandler extends Handler {
    public ReceiveHandler() {
        super(ReceiveFunction.class);
    }
}
