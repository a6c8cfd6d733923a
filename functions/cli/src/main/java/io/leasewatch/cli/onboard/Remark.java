package io.leasewatch.cli.onboard;

/** Something that lint found, with its fix. An error means that a task won't start, or can't be watched or fixed. */
@SuppressWarnings("AnnotateFormatMethod")
record Remark(boolean error, String text) {
    static Remark error(String format, Object... arguments) {
        return new Remark(true, format.formatted(arguments));
    }

    static Remark warning(String format, Object... arguments) {
        return new Remark(false, format.formatted(arguments));
    }

    /** One line, whatever the names in it hold. */
    @Override
    public String toString() {
        return (error ? "error: " : "warning: ") + text.replaceAll("\\p{C}", "?");
    }
}
