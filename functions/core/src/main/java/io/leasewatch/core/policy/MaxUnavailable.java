package io.leasewatch.core.policy;

import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Words;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How many of a service's tasks may be down at once: a count, or a percentage that rounds down but not to zero. */
public record MaxUnavailable(int amount, boolean percent) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,5})\\s*(%|percent|pct)?", Pattern.CASE_INSENSITIVE);

    static MaxUnavailable parse(String text) {
        Matcher form = FORM.matcher(text);
        if (form.matches()) {
            var parsed = new MaxUnavailable(Integer.parseInt(form.group(1)), form.group(2) != null);
            if (parsed.amount > 0 && !(parsed.percent && parsed.amount > 100)) {
                return parsed;
            }
        }
        throw new UserError(
                Words.quote(text) + " is not a count from 1, or a percentage such as 25% (in a tag: 25pct)");
    }

    public int of(int desired) {
        return percent ? Math.max(1, desired * amount / 100) : amount;
    }
}
