package io.leasewatch.core;

import java.util.stream.Stream;

/** Describes an exception that nobody expected. */
public final class Bugs {
    private Bugs() {}

    /** Names the exception's class and where it was thrown. Its message is left out, as it can quote a secret. */
    public static String describe(RuntimeException error) {
        return "an unexpected " + error.getClass().getSimpleName() + place(error)
                + "; this is a bug in leasewatch, so please report it";
    }

    /** Returns " at FILE:LINE" for the innermost frame in leasewatch, or an empty string if there is none. */
    public static String place(Throwable error) {
        return Stream.of(error.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("io.leasewatch."))
                .findFirst()
                .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
                .orElse("");
    }
}
