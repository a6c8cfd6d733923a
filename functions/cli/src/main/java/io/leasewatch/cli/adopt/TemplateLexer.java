package io.leasewatch.cli.adopt;

import io.leasewatch.core.UserError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Finds the actions of a Go template as text/template does. Each action that it returns has balanced parentheses, and
 * each one that needs an {@code end} has one. An error never quotes the template, which may hold a secret.
 */
final class TemplateLexer {
    static final int DEEPEST = 100;

    private static final String SPACE = " \t\r\n";
    private static final String MARKS = "()|,=";
    private static final String QUOTES = "\"'`";

    private final String text;
    private final Delimiters delimiters;
    private int at;

    private TemplateLexer(String text, Delimiters delimiters) {
        this.text = text;
        this.delimiters = delimiters;
    }

    static List<Action> actions(String text, Delimiters delimiters) {
        return new TemplateLexer(text, delimiters).all();
    }

    static boolean isSpace(int character) {
        return SPACE.indexOf(character) >= 0;
    }

    private List<Action> all() {
        List<Action> actions = new ArrayList<>();
        Deque<Action> open = new ArrayDeque<>();
        for (int start = text.indexOf(delimiters.left()); start >= 0; start = text.indexOf(delimiters.left(), at)) {
            Action action = action(start);
            actions.add(action);
            if (action.has(0, "define") && (!open.isEmpty() || action.tokens().size() != 2)) {
                throw broken(start, "has a define that is inside another action, or that lacks its one name");
            }
            if (action.opens()) {
                open.push(action);
                checkDepth(open.size(), start);
            } else if (action.closes()
                    && (open.poll() == null || action.tokens().size() > 1)) {
                throw broken(start, "has an end that closes nothing, or that has words after it");
            }
        }
        if (!open.isEmpty()) {
            throw broken(open.element().start(), "has an action with no end");
        }
        return actions;
    }

    private Action action(int start) {
        at = start + delimiters.left().length();
        boolean trims = text.startsWith("-", at) && spaceAt(at + 1);
        at += trims ? 2 : 0;
        if (text.startsWith("/*", at)) {
            int close = text.indexOf("*/", at + 2);
            at = close + 2;
            if (close < 0 || closerLength() == 0) {
                throw broken(start, "has a comment that does not end at its delimiter");
            }
            at += closerLength();
            return new Action(start, at, trims, List.of());
        }
        List<Action.Token> tokens = new ArrayList<>();
        int depth = 0;
        while (closerLength() == 0 && depth >= 0) {
            if (at == text.length()) {
                throw broken(start, "has an action that is never closed");
            }
            if (spaceAt(at)) {
                at++;
                continue;
            }
            Action.Token token = token();
            tokens.add(token);
            depth += token.text().equals("(") ? 1 : token.text().equals(")") ? -1 : 0;
            checkDepth(depth, start);
        }
        if (depth != 0 || tokens.isEmpty()) {
            throw broken(start, depth != 0 ? "has parentheses that do not pair" : "has an empty action");
        }
        at += closerLength();
        return new Action(start, at, trims, tokens);
    }

    private Action.Token token() {
        int start = at;
        char first = text.charAt(at++);
        if (QUOTES.indexOf(first) >= 0) {
            skipString(first, start);
        } else if (text.startsWith(":=", start)) {
            at++;
        } else if (MARKS.indexOf(first) < 0) {
            while (at < text.length() && inAWord(text.charAt(at)) && closerLength() == 0) {
                at++;
            }
        }
        return new Action.Token(start, at, text.substring(start, at));
    }

    private static boolean inAWord(char character) {
        return (SPACE + MARKS + QUOTES + ":").indexOf(character) < 0;
    }

    private void skipString(char quote, int start) {
        boolean raw = quote == '`';
        while (at < text.length() && (raw || text.charAt(at) != '\n')) {
            char next = text.charAt(at++);
            if (next == quote) {
                return;
            }
            at += next == '\\' && !raw ? 1 : 0;
        }
        throw broken(start, "has a string that is never closed");
    }

    /** The length of the right delimiter here, with its trim marker; 0 if there is none. */
    private int closerLength() {
        int marker = spaceAt(at) && text.startsWith("-", at + 1) ? 2 : 0;
        return text.startsWith(delimiters.right(), at + marker)
                ? marker + delimiters.right().length()
                : 0;
    }

    private boolean spaceAt(int place) {
        return place < text.length() && isSpace(text.charAt(place));
    }

    private void checkDepth(int depth, int place) {
        if (depth > DEEPEST) {
            throw new UserError("line %d of the template nests more than %d deep; flatten it"
                    .formatted(Edits.lineAt(text, place), DEEPEST));
        }
    }

    private UserError broken(int place, String fault) {
        return new UserError(
                "line %d of the template %s; correct it, or if a tool generates the template, adopt its output"
                        .formatted(Edits.lineAt(text, place), fault));
    }
}
