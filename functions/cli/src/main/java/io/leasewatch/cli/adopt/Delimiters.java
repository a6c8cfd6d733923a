package io.leasewatch.cli.adopt;

import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Words;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What opens and closes an action in one template. */
record Delimiters(String left, String right) {
    static final Delimiters USUAL = new Delimiters("{{", "}}");

    private static final Pattern EITHER = Pattern.compile("\\{\\{|}}");

    Delimiters {
        // Go looks for the right delimiter before each token, so it must not begin as a token of ours does.
        if (!left.matches("[\\p{Punct}&&[^\"]]{1,8}") || !right.matches("[{}\\[\\]<>%#@~^&*!?+;/]\\p{Punct}{0,7}")) {
            throw new UserError(
                    "the delimiters %s and %s could be confused with the actions that adopt adds; use others,"
                                    .formatted(Words.quote(left), Words.quote(right))
                            + " such as [[ and ]]");
        }
    }

    /** Respells text that is written with the usual delimiters. */
    String respell(String text) {
        return EITHER.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(found.group().equals("{{") ? left : right));
    }
}
