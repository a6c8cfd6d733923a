package io.leasewatch.core.policy;

import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Words;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One label or tag whose name has been understood.
 *
 * @param secret in lower case; empty if it is about every secret
 */
record Label(String secret, Key key, String value, boolean tag) {
    private static final String PREFIX = "leasewatch";
    private static final List<String> KEYS =
            Arrays.stream(Key.values()).map(Words::of).toList();
    private static final Pattern SPACE = Pattern.compile("[\\s\\h]");
    private static final Pattern NAME = Pattern.compile("[a-z0-9_][a-z0-9_.-]{0,127}");

    /** Returns empty for a label that is not ours. A near miss of our prefix is an error, so that a typo is noticed. */
    static Optional<Label> parse(String typedName, String value, boolean tag) {
        String name = SPACE.matcher(typedName.toLowerCase(Locale.ROOT)).replaceAll("");
        return afterPrefix(name)
                .map(rest -> understand(typedName, name, rest))
                .map(label -> label.checked(typedName, value, tag));
    }

    private static Optional<String> afterPrefix(String name) {
        if (name.startsWith(PREFIX + ".")) {
            return Optional.of(name.substring(PREFIX.length() + 1));
        }
        String[] headAndRest = name.replaceFirst("^(com|io|org)\\.", "").split("[.:/]", 2);
        String head = headAndRest[0];
        if (headAndRest.length == 2 && head.length() <= PREFIX.length() + 1 && Words.distance(head, PREFIX) <= 1) {
            return Optional.of(headAndRest[1]);
        }
        // A name such as leasewatch-owner may be someone else's. It counts as ours only if it ends with one of our
        // keys.
        String dashed = name.replace('_', '-');
        boolean ours = dashed.startsWith(PREFIX) && KEYS.stream().anyMatch(dashed::endsWith);
        return ours ? Optional.of(dashed.substring(PREFIX.length()).replaceFirst("^-", "")) : Optional.empty();
    }

    /** The label without its value, if the name is exactly a valid one. */
    private static Label understand(String typedName, String name, String rest) {
        List<String> parts = List.of(rest.split("\\.", -1));
        String last = parts.get(parts.size() - 1);
        Key key = Key.valueOf(Words.nearest(last, KEYS).replace('-', '_').toUpperCase(Locale.ROOT));
        if (parts.size() == 2) {
            boolean nameless = parts.get(0).matches("secrets?");
            if (nameless && !KEYS.contains(last)) {
                throw misspelt(typedName, Key.VAULT.label(last));
            }
            // For "leasewatch.change.mode", suggest change-mode, and not the key that is nearest to "mode".
            String joined = String.join("-", parts);
            throw misspelt(
                    typedName,
                    KEYS.contains(joined) ? PREFIX + "." + joined : key.label(nameless ? "NAME" : parts.get(0)));
        }
        String secret = parts.size() > 2 ? String.join(".", parts.subList(1, parts.size() - 1)) : "";
        String valid = key.label(key == Key.CONTAINER ? "" : secret.isEmpty() && key.needsSecret() ? "NAME" : secret);
        if (!valid.equals(name)) {
            throw misspelt(typedName, valid);
        }
        return new Label(secret, key, "", false);
    }

    private Label checked(String typedName, String value, boolean tag) {
        String valid = name();
        if (!secret.isEmpty() && !NAME.matcher(secret).matches()) {
            throw new UserError(Words.quote(typedName) + ": name the secret with up to 128 letters, digits, _ . or -");
        }
        if (tag && (key == Key.CHANGE_SCRIPT || key == Key.CHANGE_URL)) {
            throw new UserError(valid + " is refused as a tag, since the right to tag a service would then run commands"
                    + " in it; put it in the task definition's dockerLabels");
        }
        if (tag && key == Key.TLS_PORT) {
            throw new UserError(valid + " is read inside the task, which sees no tag; put it in the dockerLabels");
        }
        if (!tag && key == Key.CONTAINER) {
            throw new UserError(
                    valid + " is a service tag; a label is about the container that it is on, so remove it");
        }
        return new Label(secret, key, value.strip(), tag);
    }

    private static UserError misspelt(String typedName, String valid) {
        return new UserError(
                Words.quote(typedName) + " is not a leasewatch label; did you mean " + Words.quote(valid) + "?");
    }

    /** What to tell the user when this label's value is wrong. */
    String problem(UserError mistake) {
        return (tag ? "tag " : "label ") + name() + ": " + mistake.getMessage();
    }

    String name() {
        return key.label(secret);
    }
}
