package io.leasewatch.cli.adopt;

import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Words;
import java.util.regex.Pattern;

/**
 * How the Agent renders one template.
 *
 * @param destination the rendered file, as the Agent sees it
 * @param mode that file's permissions
 * @param restricted whether the stanza limits the functions or the files that the template may use
 */
record Target(String destination, int mode, Delimiters delimiters, boolean restricted) {
    static final int USUAL_MODE = 0644;

    private static final Pattern PLACEHOLDER = Pattern.compile("[$%{]\\{|<%|\\$[A-Z_]{2}");

    Target {
        if (destination.isBlank() || destination.endsWith("/") || destination.startsWith("/dev/")) {
            throw new UserError("the destination " + Words.quote(destination)
                    + " is not a file, so no sources file can lie beside it; render to a file on a volume");
        }
        if (PLACEHOLDER.matcher(destination).find()) {
            throw new UserError("the destination " + Words.quote(destination) + " is filled in by another tool; adopt"
                    + " the template alone, and give the final path: leasewatch adopt TEMPLATE --destination FILE");
        }
    }

    static int mode(String text, int radix) {
        if (!text.matches(radix == 8 ? "[0-7]{1,5}" : "\\d{1,4}")) {
            throw new UserError("perms " + Words.quote(text) + " is not a file mode; write it like \"0640\"");
        }
        return Integer.parseInt(text, radix) & 0777;
    }
}
