package io.leasewatch.core.policy;

import io.leasewatch.core.Mistake;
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
    private static final Pattern NAME = Pattern.compile("[a-z0-9_][a-z0-9_.-]{0,127}");

    /** Empty for someone else's label. One whose prefix is a slip away from ours is ours, so that it is not ignored. */
    static Optional<Label> parse(String typedName, String value, boolean tag) {
        String name = typedName.toLowerCase(Locale.ROOT).replaceAll("\\s", "");
        String head = name.split("[.:/]", 2)[0];
        if (head.length() > PREFIX.length() + 1 || head.equals(name) || Words.distance(head, PREFIX) > 1) {
            return Optional.empty();
        }
        List<String> parts = List.of(name.substring(head.length() + 1).split("\\.", -1));
        String secret = parts.size() > 2 ? String.join(".", parts.subList(1, parts.size() - 1)) : "";
        List<String> keys = Arrays.stream(Key.values()).map(Words::of).toList();
        String last = parts.get(parts.size() - 1);
        Key key = Words.parse(Key.class, Words.nearest(last, keys));
        if (parts.size() == 2) {
            boolean keyLeftOut = Words.distance(parts.get(0), "secret") <= 1 && !keys.contains(last);
            throw misspelt(
                    typedName,
                    keyLeftOut
                            ? Key.VAULT.label(last)
                            : key.label(parts.get(0).equals("secret") ? "NAME" : parts.get(0)));
        }
        String valid = key.label(key == Key.CONTAINER ? "" : secret.isEmpty() && key.needsSecret() ? "NAME" : secret);
        if (!valid.equals(name)) {
            throw misspelt(typedName, valid);
        }
        if (!secret.isEmpty() && !NAME.matcher(secret).matches()) {
            throw new Mistake(Words.quote(typedName) + ": name the secret with up to 128 letters, digits, _ . or -");
        }
        if (tag && key == Key.CHANGE_SCRIPT) {
            throw new Mistake(valid + " is refused as a tag, since the right to tag a service would then run commands"
                    + " in it; put it in the task definition's dockerLabels");
        }
        if (!tag && key == Key.CONTAINER) {
            throw new Mistake(valid + " is a service tag; a label is about the container that it is on, so remove it");
        }
        return Optional.of(new Label(secret, key, value.strip(), tag));
    }

    private static Mistake misspelt(String typedName, String valid) {
        return new Mistake(
                Words.quote(typedName) + " is not a leasewatch label; did you mean " + Words.quote(valid) + "?");
    }

    String name() {
        return key.label(secret);
    }
}
