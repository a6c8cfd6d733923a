package io.leasewatch.adapters.ssm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.leasewatch.core.reload.Outcome;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a session's output, however it is split, for the markers that {@link ExecLine} prints. Keeps only its tail. */
final class Transcript {
    private static final int KEPT_BYTES = 8192;

    private final Pattern start;
    private final Pattern end;
    /** One char a byte, since a frame can end in the middle of a character. */
    private final StringBuilder tail = new StringBuilder();

    private boolean started;
    private @Nullable Outcome outcome;

    Transcript(String marker) {
        this.start = Pattern.compile(Pattern.quote(marker) + ":started:\r*\n");
        this.end = Pattern.compile(Pattern.quote(marker) + ":(\\d{1,3}|timed-out|no-process):");
    }

    void append(byte[] output) {
        if (outcome != null) {
            return;
        }
        tail.append(new String(output, ISO_8859_1));
        Matcher begun = start.matcher(tail);
        if (!started && begun.find()) {
            started = true;
            tail.delete(0, begun.end());
        }
        Matcher ended = end.matcher(tail);
        if (ended.find()) {
            outcome = verdict(ended.group(1), text(tail.substring(0, ended.start())));
        }
        tail.delete(0, Math.max(0, tail.length() - KEPT_BYTES));
    }

    boolean started() {
        return started;
    }

    Optional<Outcome> outcome() {
        return Optional.ofNullable(outcome);
    }

    private static Outcome verdict(String word, String output) {
        return switch (word) {
            case "timed-out" -> Outcome.timedOut(output);
            case "no-process" -> Outcome.neverStarted("the container's first process is not to be found in /proc");
            default -> Outcome.exited(Integer.parseInt(word), output);
        };
    }

    private static String text(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8).replace("\r\n", "\n");
    }
}
