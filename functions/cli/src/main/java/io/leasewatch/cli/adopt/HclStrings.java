package io.leasewatch.cli.adopt;

import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Json;
import java.util.Optional;
import java.util.regex.Pattern;

/** Writes a new value for an inline template, in the style that its file has, so that undoing gives the file back. */
final class HclStrings {
    /** Marks a heredoc that was a quoted string before it was adopted. */
    private static final String OURS = "LEASEWATCH";

    private static final Pattern LINE_END = Pattern.compile("\r?\n");

    /** A dollar and brace after which HCL would not read escapes as they were written. */
    private static final Pattern AWKWARD_DOLLAR = Pattern.compile("\\$(?=\\{)(?!\\{[^{}\"\\\\]*+})");

    private HclStrings() {}

    /** @param adopted whether the value ends in a trim marker, so that white space after it changes nothing */
    static String replacement(String file, Hcl.Scalar old, String value, boolean adopted) {
        return style(file, old, adopted)
                .map(heredoc -> heredoc.with(value))
                .filter(source -> readsBack(source, value, adopted))
                .map(source -> file.startsWith("\r", old.end()) ? source.replace("\n", "\r\n") : source)
                .orElseGet(() -> AWKWARD_DOLLAR.matcher(Json.write(value)).replaceAll("\\\\u0024"));
    }

    private static Optional<Heredoc> style(String file, Hcl.Scalar old, boolean adopted) {
        if (old.style() == Hcl.Style.HEREDOC) {
            return Optional.of(Heredoc.of(file.substring(old.start(), old.end())))
                    .filter(heredoc -> adopted || !heredoc.marker().equals(OURS));
        }
        boolean endsItsLine =
                LINE_END.matcher(file).region(old.end(), file.length()).lookingAt();
        return adopted && endsItsLine && !HclReader.isJson(file)
                ? Optional.of(Heredoc.of("<<" + OURS + "\n" + OURS))
                : Optional.empty();
    }

    private static boolean readsBack(String source, String value, boolean adopted) {
        try {
            String read = HclReader.read("a = " + source + "\n").text("a").orElse("");
            return adopted ? read.stripTrailing().equals(value.stripTrailing()) : read.equals(value);
        } catch (UserError e) {
            return false;
        }
    }
}
