package io.leasewatch.cli;

import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.core.Bugs;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Words;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever went wrong into one line. */
final class Failures {
    private static final int EXIT_CODE = 2;

    private Failures() {}

    static int report(Throwable failure, Terminal terminal) {
        terminal.remark("leasewatch: " + line(failure));
        return EXIT_CODE;
    }

    private static String line(Throwable failure) {
        if (failure instanceof ParameterException usage) {
            return usage(usage);
        }
        if (failure instanceof UserError || failure instanceof Unavailable) {
            return String.valueOf(failure.getMessage());
        }
        if (failure instanceof OutOfMemoryError) {
            return "out of memory; give Java more, as with LEASEWATCH_JAVA_OPTS=-Xmx2g";
        }
        // A library's own message can quote a request, so only the place is shown.
        return "unexpected " + failure.getClass().getSimpleName() + Bugs.place(failure)
                + "; this is a bug, so please report this line";
    }

    private static String usage(ParameterException failure) {
        CommandSpec command = failure.getCommandLine().getCommandSpec();
        String help = "see: " + command.qualifiedName() + " --help";
        if (!(failure instanceof UnmatchedArgumentException unmatched)
                || unmatched.getUnmatched().isEmpty()) {
            return failure.getMessage() + (String.valueOf(failure.getMessage()).endsWith("?") ? "" : "; " + help);
        }
        String word = unmatched.getUnmatched().get(0).split("=", 2)[0];
        boolean option = word.startsWith("-");
        Set<String> valid =
                option ? command.optionsMap().keySet() : command.subcommands().keySet();
        if (valid.isEmpty()) {
            return Words.quote(word) + " is one argument too many; put quotes around words that belong together, or "
                    + help;
        }
        if (Set.of("demo", "bench", "release").contains(word)) {
            return word + " needs a checkout of the source; there, run: ./leasewatch " + word;
        }
        String nearest = Words.nearest(word, valid);
        return "%s is not %s of %s; %s"
                .formatted(
                        Words.quote(word),
                        option ? "an option" : "a command",
                        command.qualifiedName(),
                        Words.distance(word, nearest) <= 2 ? "did you mean " + nearest + "?" : help);
    }
}
