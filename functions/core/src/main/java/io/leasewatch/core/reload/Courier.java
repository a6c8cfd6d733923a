package io.leasewatch.core.reload;

import java.time.Duration;

/** Carries commands into containers. No method throws: every failure is an {@link Outcome}. Safe across threads. */
public interface Courier {
    /**
     * Sends the command once, with no retry of any call that could run it twice, and returns within {@code patience}.
     * A route whose result can be fetched later waits only briefly, and then answers pending.
     */
    Outcome send(Destination destination, Command command, Duration patience);

    /** Asks once for the result of a pending command. It stays pending while the answer can't be had. */
    Outcome collect(Destination destination, String ticket);
}
