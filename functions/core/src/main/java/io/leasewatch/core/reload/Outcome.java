package io.leasewatch.core.reload;

import org.jspecify.annotations.Nullable;

/**
 * The result of sending a command.
 *
 * @param detail our own words, safe to log and publish
 * @param output the last of what the command printed; it may hold secrets, so it goes to the history and nowhere else
 * @param ticket what {@link ReloadSender#collect} needs while the outcome is pending
 */
public record Outcome(
        Status status,
        String detail,
        @Nullable Integer exitCode,
        @Nullable String output,
        @Nullable String ticket) {
    private static final int OUTPUT_LIMIT = 1000;

    public enum Status {
        /** The command was sent, and its result has not arrived yet. */
        PENDING,
        /** It certainly did not run. Trying again is safe, and this is not a failure. */
        NEVER_STARTED,
        FAILED,
        TIMED_OUT,
        /** It may have run. */
        UNKNOWN,
        DELIVERED
    }

    public static Outcome pending(String ticket) {
        return new Outcome(Status.PENDING, "sent", null, null, ticket);
    }

    /** The command may not have been sent. If it was, its result can still be collected. */
    public static Outcome perhapsPending(String ticket) {
        return new Outcome(Status.UNKNOWN, "may have been sent", null, null, ticket);
    }

    public static Outcome neverStarted(String why) {
        return new Outcome(Status.NEVER_STARTED, "never started: " + why, null, null, null);
    }

    /** The command ran to its end: delivered if the code is 0, else failed. */
    public static Outcome exited(int exitCode, String output) {
        return exitCode == 0
                ? new Outcome(Status.DELIVERED, "delivered", 0, tail(output), null)
                : new Outcome(Status.FAILED, "failed with exit code " + exitCode, exitCode, tail(output), null);
    }

    public static Outcome timedOut(String output) {
        return new Outcome(Status.TIMED_OUT, "timed out", null, tail(output), null);
    }

    public static Outcome unknown(String why) {
        return new Outcome(Status.UNKNOWN, "may have run: " + why, null, null, null);
    }

    private static @Nullable String tail(String output) {
        return output.isBlank() ? null : output.substring(Math.max(0, output.length() - OUTPUT_LIMIT));
    }

    @Override
    public String toString() {
        return detail;
    }
}
