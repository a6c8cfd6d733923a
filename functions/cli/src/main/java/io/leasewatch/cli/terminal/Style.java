package io.leasewatch.cli.terminal;

/** How a piece of text looks where there is colour. No meaning rests on it alone. */
public enum Style {
    PLAIN(""),
    BOLD("1"),
    DIM("2"),
    BAD("1;31"),
    DOUBTFUL("33"),
    GOOD("32");

    private final String code;

    Style(String code) {
        this.code = code;
    }

    /** Text that has been cleaned, and its look. */
    public record Span(String text, Style style) {
        public Span {
            text = Text.clean(text);
        }

        String painted(boolean colour) {
            return colour && style != PLAIN && !text.isEmpty() ? "\033[" + style.code + "m" + text + "\033[0m" : text;
        }
    }

    public Span of(String text) {
        return new Span(text, this);
    }

    public static Span verdict(String verdict) {
        return switch (verdict) {
            case "stale" -> BAD.of(verdict);
            case "fresh" -> GOOD.of(verdict);
            default -> DOUBTFUL.of(verdict);
        };
    }
}
