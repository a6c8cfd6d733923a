package io.leasewatch.cli.terminal;

import java.io.PrintWriter;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A command's two streams: results on one, and progress and remarks on the other.
 *
 * @param live whether a line of progress can be written over
 */
public record Terminal(Screen out, Screen err, boolean live) {
    /** The start script says which streams are terminals. */
    public static Terminal of(PrintWriter out, PrintWriter err, Map<String, String> environment) {
        String terminals = "dumb".equals(environment.get("TERM")) ? "" : System.getProperty("leasewatch.terminals", "");
        return of(out, err, environment, terminals.contains("out"), terminals.contains("err"));
    }

    static Terminal of(
            PrintWriter out,
            PrintWriter err,
            Map<String, String> environment,
            boolean outIsTerminal,
            boolean errIsTerminal) {
        boolean colour = environment.getOrDefault("NO_COLOR", "").isEmpty();
        return new Terminal(
                new Screen(out, colour && outIsTerminal), new Screen(err, colour && errIsTerminal), errIsTerminal);
    }

    public void remark(String text) {
        out.writer().flush();
        err.line(text);
        err.writer().flush();
    }

    /** Does the work, and reports its status on the way if it takes long. */
    public <T> T during(Supplier<String> status, Supplier<T> work) {
        var progress = new Progress(this, status);
        try {
            return work.get();
        } finally {
            progress.end();
        }
    }
}
