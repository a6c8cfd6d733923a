package io.leasewatch.cli.doctor;

import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.cli.terminal.Style;
import io.leasewatch.core.text.Words;

/**
 * The result of one check.
 *
 * @param detail for a warning or a failure, the cause and the fix
 */
record Check(Status status, String name, String detail) {
    enum Status {
        OK(Style.GOOD),
        /** It could not be made. */
        SKIP(Style.DIM),
        WARN(Style.DOUBTFUL),
        FAIL(Style.BAD);

        private final Style style;

        Status(Style style) {
            this.style = style;
        }
    }

    static Check ok(String name, String detail) {
        return new Check(Status.OK, name, detail);
    }

    static Check skip(String name, String detail) {
        return new Check(Status.SKIP, name, detail);
    }

    static Check warn(String name, String detail) {
        return new Check(Status.WARN, name, detail);
    }

    static Check fail(String name, String detail) {
        return new Check(Status.FAIL, name, detail);
    }

    void print(Screen screen) {
        screen.line(
                status.style.of("%-6s".formatted(Words.of(status))),
                Style.BOLD.of("%-14s".formatted(name)),
                Style.PLAIN.of(detail));
        screen.writer().flush();
    }
}
