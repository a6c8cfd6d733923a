package io.leasewatch.lambda;

import io.micronaut.context.ApplicationContext;

/** Started by the rule for {@code at-risk} and {@code at-risk-ended} events, or by hand. */
public final class NotifyHandler extends Handler {
    public NotifyHandler() {
        super(NotifyFunction.class);
    }

    NotifyHandler(ApplicationContext application) {
        super(NotifyFunction.class, application);
    }
}
