package io.leasewatch.core.reload;

import java.time.Duration;

/** Carries commands into containers. No method throws: every failure is an {@link Outcome}. Safe across threads. */
public interface ReloadSender {
    /**
     * Sends the command once, with no retry of any call that could run it twice, and returns within {@code timeLimit}.
     * A route whose result can be fetched later waits only briefly, and then answers pending.
     */
    Outcome send(ReloadTarget destination, Command command, Duration timeLimit);

    /** Asks once for the result of a pending command. It stays pending while the answer can't be had. */
    Outcome collect(ReloadTarget destination, String ticket);
}
