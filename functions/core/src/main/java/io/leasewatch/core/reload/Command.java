package io.leasewatch.core.reload;

import java.time.Duration;
import java.util.List;

/** What is sent to a container. Its text comes from labels, so it is data wherever it goes. */
public sealed interface Command {
    /** How long the command may run once it has started. */
    Duration timeout();

    /** A signal for the container's first process, named in full, such as {@code SIGHUP}. */
    record Signal(String name) implements Command {
        @Override
        public Duration timeout() {
            return Duration.ofSeconds(10);
        }
    }

    /** A program and its arguments, which must arrive exactly as written. */
    record Script(List<String> arguments, Duration timeout) implements Command {}
}
