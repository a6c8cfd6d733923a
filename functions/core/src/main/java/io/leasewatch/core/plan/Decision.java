package io.leasewatch.core.plan;

import io.leasewatch.core.state.Action;
import org.jspecify.annotations.Nullable;

/** What is to happen to one task. With no hold, it happens now. */
public record Decision(Action action, @Nullable Hold hold) {
    public static final Decision NOTHING = new Decision(Action.NONE, null);
}
