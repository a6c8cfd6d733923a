package io.leasewatch.cli.terminal;

import java.io.PrintWriter;
import java.util.Arrays;
import java.util.stream.Collectors;

/** A stream of lines for a person to read. Nothing but its own colours reaches it as an escape. */
public record Screen(PrintWriter writer, boolean colour) {
    public void line(String text) {
        line(Style.PLAIN.of(text));
    }

    public void line(Style.Span... spans) {
        writer.println(Arrays.stream(spans)
                .map(span -> span.painted(colour))
                .collect(Collectors.joining())
                .stripTrailing());
    }

    public void blank() {
        writer.println();
    }
}
