package io.leasewatch.core.text;

import io.leasewatch.core.UserError;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Enum constants as the public contract spells them, and the nearest valid word to a misspelt one. */
public final class Words {
    private static final int QUOTE_LIMIT = 80;
    private static final int COMPARED = 128;

    private Words() {}

    /** Joins the values with commas. */
    public static String list(Collection<?> values) {
        return values.stream().map(String::valueOf).collect(Collectors.joining(", "));
    }

    /** {@code LEASE_GONE} is {@code lease-gone}. */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Finds a constant whatever the letter case. */
    public static <E extends Enum<E>> E parse(Class<E> type, String text) {
        List<E> constants = List.of(type.getEnumConstants());
        return constants.get(choose(constants.stream().map(Words::of).toList(), text));
    }

    /** The index of the word among lower-case choices. */
    public static int choose(List<String> choices, String text) {
        String word = text.strip().toLowerCase(Locale.ROOT);
        if (!choices.contains(word)) {
            throw new UserError("%s is not one of %s; did you mean %s?"
                    .formatted(quote(text), String.join(", ", choices), nearest(word, choices)));
        }
        return choices.indexOf(word);
    }

    public static String nearest(String word, Collection<String> choices) {
        if (choices.contains(word)) {
            return word;
        }
        String start = start(word);
        return Collections.min(choices, Comparator.comparingInt(choice -> distance(start, start(choice))));
    }

    /** Only the start of a word is compared, because the time for an edit distance grows with both lengths. */
    private static String start(String word) {
        return word.substring(0, Math.min(word.length(), COMPARED)).toLowerCase(Locale.ROOT);
    }

    /** The number of edits from one word to the other. Swapping two neighbouring letters counts as one edit. */
    public static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }

    /** Someone else's text, short and on one line, for use in a message. */
    public static String quote(String text) {
        String start = text.length() > QUOTE_LIMIT ? text.substring(0, QUOTE_LIMIT) + "..." : text;
        return '"' + start.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?") + '"';
    }

    /** Returns the text as one word of a POSIX shell, in quotes only if it needs them. */
    public static String forShell(String text) {
        return text.matches("[\\w/.:@+=,-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
