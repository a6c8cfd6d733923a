package io.leasewatch.lambda;

/** Started by the schedule, and by wake-ups. */
public final class SweepHandler extends Handler {
    public SweepHandler() {
        super(SweepFunction.class);
    }
}
