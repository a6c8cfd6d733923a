package io.leasewatch.cli.adopt;

import io.leasewatch.core.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads HCL 1 and its JSON form, which is what the Agent takes, and keeps the place of each value. An error never
 * quotes the file, which may hold a secret.
 */
final class HclReader {
    static final int DEEPEST = 100;

    private static final Pattern BARE = Pattern.compile("[\\p{L}\\d_.+-]+");
    private static final Pattern NUMBER_OR_FLAG = Pattern.compile("true|false|null|[-+.\\d].*");
    private static final Pattern HEREDOC = Pattern.compile("<<-?([\\p{L}\\d_]+)\r?\n");

    private final String text;
    private final boolean json;
    private int at;

    private HclReader(String text) {
        this.text = text;
        json = isJson(text);
        at = text.startsWith("\uFEFF") ? 1 : 0;
    }

    static Hcl.Block read(String text) {
        return new HclReader(text).file();
    }

    /** The Agent tells the two forms apart in this way. */
    static boolean isJson(String text) {
        return text.substring(text.startsWith("\uFEFF") ? 1 : 0).stripLeading().startsWith("{");
    }

    private Hcl.Block file() {
        Hcl.Block root = take('{') ? block(1) : items(0, 0);
        if (more()) {
            throw broken(at, "has a closing bracket too many");
        }
        return root;
    }

    private Hcl.Block block(int depth) {
        int start = at;
        Hcl.Block block = items(start, depth);
        if (!take('}')) {
            throw broken(start, "opens a block that is never closed");
        }
        return block;
    }

    private Hcl.Block items(int start, int depth) {
        List<Hcl.Item> items = new ArrayList<>();
        while (more() && !next('}')) {
            Hcl.Scalar key = word();
            String label = null;
            if (!take(json ? ':' : '=')) {
                while (more() && !next('{')) {
                    label = word().text();
                }
            }
            Hcl value = value(depth);
            items.add(new Hcl.Item(
                    key.start(),
                    key.text(),
                    value instanceof Hcl.Block block ? new Hcl.Block(block.start(), label, block.items()) : value));
            take(',');
        }
        return new Hcl.Block(start, null, items);
    }

    private Hcl value(int depth) {
        if (depth >= DEEPEST) {
            throw new UserError(
                    "line %d nests more than %d deep; flatten it".formatted(Edits.lineAt(text, at), DEEPEST));
        }
        if (take('{')) {
            return block(depth + 1);
        }
        if (take('[')) {
            List<Hcl> members = new ArrayList<>();
            while (!take(']')) {
                members.add(value(depth + 1));
                take(',');
            }
            return new Hcl.Sequence(members);
        }
        if (next('<')) {
            return heredoc();
        }
        Hcl.Scalar scalar = word();
        if (scalar.style() == Hcl.Style.BARE
                && !NUMBER_OR_FLAG.matcher(scalar.text()).matches()) {
            throw broken(scalar.start(), "has a value that is not in quotes");
        }
        return scalar;
    }

    private Hcl.Scalar word() {
        if (next('"')) {
            return quoted();
        }
        Matcher bare = BARE.matcher(text).region(at, text.length());
        if (!bare.lookingAt()) {
            throw broken(at, "lacks a name or a value");
        }
        at = bare.end();
        return new Hcl.Scalar(bare.start(), at, Hcl.Style.BARE, bare.group());
    }

    /** Between a dollar's braces HCL takes quotes, line breaks and backslashes as they are. */
    private Hcl.Scalar quoted() {
        int start = at++;
        var value = new StringBuilder();
        int braces = 0;
        while (at < text.length() && (braces > 0 || text.charAt(at) != '\n')) {
            char next = text.charAt(at++);
            if (braces > 0) {
                braces += next == '{' ? 1 : next == '}' ? -1 : 0;
                value.append(next == '\r' && text.startsWith("\n", at) ? "" : next);
            } else if (next == '"') {
                return new Hcl.Scalar(start, at, Hcl.Style.QUOTED, value.toString());
            } else if (next == '\\') {
                value.appendCodePoint(escape());
            } else if (next == '$' && !json && text.startsWith("{", at)) {
                value.append("${");
                braces = 1;
                at++;
            } else {
                value.append(next);
            }
        }
        throw broken(start, "has a string that is never closed");
    }

    private int escape() {
        char kind = at < text.length() ? text.charAt(at++) : ' ';
        int simple = "abfnrtv\\\"/".indexOf(kind);
        if (simple >= 0) {
            return "\007\b\f\n\r\t\013\\\"/".charAt(simple);
        }
        boolean octal = kind >= '0' && kind <= '7';
        int start = octal ? at - 1 : at;
        int end = start + (octal ? 3 : kind == 'x' ? 2 : kind == 'u' ? 4 : kind == 'U' ? 8 : 0);
        String digits = text.substring(start, Math.min(end, text.length()));
        if (end <= text.length() && digits.matches(octal ? "[0-7]+" : "\\p{XDigit}+")) {
            long code = Long.parseLong(digits, octal ? 8 : 16);
            // The two short forms give a byte, and above ASCII one byte is not a character.
            if (code <= (octal || kind == 'x' ? 0x7f : Character.MAX_CODE_POINT) && (code < 0xd800 || code > 0xdfff)) {
                at = end;
                return (int) code;
            }
        }
        throw broken(start, "has a backslash that does not stand for a character");
    }

    private Hcl.Scalar heredoc() {
        int start = at;
        Matcher opening = HEREDOC.matcher(text).region(at, text.length());
        if (!opening.lookingAt()) {
            throw broken(start, "has a heredoc whose marker does not end its line");
        }
        Matcher closing = Pattern.compile(
                        "^[ \\t\\r\\f\\x0B]*+" + opening.group(1) + "(?=\r*$)", Pattern.MULTILINE | Pattern.UNIX_LINES)
                .matcher(text);
        if (!closing.find(opening.end())) {
            throw broken(start, "has a heredoc that is never closed");
        }
        at = closing.end();
        return new Hcl.Scalar(
                start,
                at,
                Hcl.Style.HEREDOC,
                Heredoc.of(text.substring(start, at)).value());
    }

    private boolean take(char mark) {
        boolean found = next(mark);
        at += found ? 1 : 0;
        return found;
    }

    private boolean next(char mark) {
        return more() && text.charAt(at) == mark;
    }

    /** Skips white space and comments. */
    private boolean more() {
        while (at < text.length()) {
            if (TemplateLexer.isSpace(text.charAt(at))) {
                at++;
            } else if (text.startsWith("#", at) || text.startsWith("//", at)) {
                int end = text.indexOf('\n', at);
                at = end < 0 ? text.length() : end;
            } else if (text.startsWith("/*", at)) {
                int end = text.indexOf("*/", at + 2);
                if (end < 0) {
                    throw broken(at, "has a comment that is never closed");
                }
                at = end + 2;
            } else {
                return true;
            }
        }
        return false;
    }

    private UserError broken(int place, String fault) {
        return new UserError(
                "line %d %s, so this is not an Agent's configuration; correct it, or if it is a template or"
                                .formatted(Edits.lineAt(text, place), fault)
                        + " a tool generates it, adopt each template alone: leasewatch adopt TEMPLATE --destination FILE");
    }
}
