package io.leasewatch.e2e.onboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import picocli.CommandLine;

/** Runs the offline commands in this JVM. */
public final class Commands {
    private Commands() {}

    /** Gives what it prints, and fails unless it succeeds. */
    public static String run(Object command, List<String> arguments) {
        var printed = new StringWriter();
        var notes = new StringWriter();
        int status = new CommandLine(command)
                .setOut(new PrintWriter(printed))
                .setErr(new PrintWriter(notes))
                .execute(arguments.toArray(String[]::new));
        assertThat(status).as(printed + "\n" + notes).isZero();
        return printed.toString();
    }
}
