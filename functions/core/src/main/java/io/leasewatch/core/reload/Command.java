package io.leasewatch.core.reload;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** What is sent to a container. Its text comes from labels, so it is data wherever it goes. */
public sealed interface Command {
    /** How long the command may run once it has started. */
    Duration timeout();

    /** Its kind, and then its arguments. */
    List<String> words();

    /** The name that a reporter gives this command of this container. An order names a command, and can't spell one. */
    default String nameIn(String container) {
        String text = container + '\0' + String.join("\0", words()) + '\0';
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8));
            return HexFormat.of().formatHex(hash, 0, 8);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    /** A signal for the container's first process, named in full, such as {@code SIGHUP}. */
    record Signal(String name) implements Command {
        @Override
        public Duration timeout() {
            return Duration.ofSeconds(10);
        }

        @Override
        public List<String> words() {
            return List.of("signal", name);
        }
    }

    /** A program and its arguments, which must arrive exactly as written. */
    record Script(List<String> arguments, Duration timeout) implements Command {
        @Override
        public List<String> words() {
            return Stream.concat(Stream.of("script"), arguments.stream()).toList();
        }
    }

    /** A POST to the task's own loopback, at {@code :PORT/PATH}. */
    record Post(String url, Duration timeout) implements Command {
        @Override
        public List<String> words() {
            return List.of("http", url);
        }
    }
}
