package io.leasewatch.lambda;

/** Started by the schedule, and by its own ticks. */
public final class PulseHandler extends Handler {
    public PulseHandler() {
        super(PulseFunction.class);
    }
}
