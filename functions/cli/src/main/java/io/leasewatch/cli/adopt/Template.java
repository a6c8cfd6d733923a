package io.leasewatch.cli.adopt;

import io.leasewatch.core.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A template as its team wrote it, with whatever an earlier run of adopt added taken out again.
 *
 * @param lookup what that run did about the Agent's token
 */
record Template(String text, Delimiters delimiters, List<Action> actions, TokenLookup lookup) {
    private static final String BODY = "\"leasewatch.body\"";
    private static final Pattern UNREPEATABLE = Pattern.compile(
            "timestamp|plugin|sprig_(now|ago|rand|uuid|gen|bcrypt|htpasswd|encrypt|shuffle|keys|values).*");

    static Template read(String saved, Delimiters delimiters) {
        if (saved.indexOf('\0') >= 0) {
            throw new UserError("the template holds NUL bytes, as UTF-16 does, so the Agent would see no action in it;"
                    + " save it as UTF-8");
        }
        List<Action> actions = TemplateLexer.actions(saved, delimiters);
        String body = saved;
        String footer = "";
        if (actions.stream().anyMatch(action -> action.has(0, "define", BODY))) {
            if (!actions.get(0).has(0, "define", BODY) || actions.get(0).start() > 0) {
                throw new UserError("there is text before define " + BODY
                        + ", which the sources file would not cover; move it to after that action");
            }
            Action end = actions.get(Defines.endOf(actions, 0));
            footer = saved.substring(end.end());
            Footer.checkUnedited(footer, delimiters);
            body = saved.substring(actions.get(0).end(), end.start());
            body = end.trimsBefore() ? withoutTrailingSpace(body) : body;
        }
        List<Action> tapped = TemplateLexer.actions(body, delimiters);
        var edits = new Edits(body);
        tapped.forEach(action -> SecretCallRewriter.remove(action, edits));
        Defines.restore(tapped, edits);
        String text = edits.apply();
        return new Template(text, delimiters, TemplateLexer.actions(text, delimiters), Footer.lookupIn(footer));
    }

    boolean readsVault() {
        return SecretCallRewriter.readsVault(actions);
    }

    /** Whether it writes a sources file by itself, as the templates of infra/agent do. */
    boolean writesSources() {
        return calls("writeToFile") && hasWord(word -> word.matches("(?s).*\\.sources[\"`]"));
    }

    /** Whether running it again with the same secrets changes nothing. */
    boolean isRepeatable() {
        return !hasWord(UNREPEATABLE.asMatchPredicate()) && (writesSources() || !calls("writeToFile"));
    }

    /** Whether it calls {@code pkiCert}, which issues a certificate of its own for each destination. */
    boolean issuesCertificates() {
        return calls("pkiCert");
    }

    /** Whether it uses this field of an answer, as in {@code .Key} or {@code $issued.Data.Key}. */
    boolean usesField(String name) {
        return hasWord(word -> word.endsWith("." + name));
    }

    /** The text that renders the same bytes, and writes the sources file first. */
    String adopted(String footer) {
        var edits = new Edits(text);
        actions.forEach(action -> SecretCallRewriter.add(action, edits));
        Defines.toBlocks(actions, delimiters, edits);
        // Without white space between them, a brace at the end of the text would join the delimiter.
        String end = withoutTrailingSpace(text).equals(text) ? "\n{{- end -}}\n" : "{{ end -}}\n";
        String tail = delimiters.respell(end) + footer;
        String adopted = delimiters.respell("{{ define " + BODY + " }}")
                + edits.apply()
                + (text.contains("\r\n") ? tail.replace("\n", "\r\n") : tail);
        if (!canBeUndone(adopted)) {
            throw new UserError("adopt could not undo its changes to this template, so it makes none; check that"
                    + " the Agent renders it, and that it uses no name that starts with \"leasewatch.\"");
        }
        return adopted;
    }

    /** What the sources file will not cover. */
    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (calls("secrets")) {
            warnings.add("it reads a folder with secrets; leasewatch checks up to 200 sources of one file");
        }
        if (calls("writeToFile")) {
            warnings.add("the files that it writes with writeToFile get no sources file; watch the destination,"
                    + " which changes when they do");
        }
        for (String function : List.of("file", "plugin", "key", "keyOrDefault", "service", "ls", "tree")) {
            if (calls(function)) {
                warnings.add("what it reads with " + function + " is noticed only when it changes the rendered file");
            }
        }
        return warnings;
    }

    private boolean canBeUndone(String adopted) {
        try {
            return read(adopted, delimiters).text().equals(text);
        } catch (UserError e) {
            return false;
        }
    }

    private boolean calls(String function) {
        return hasWord(function::equals);
    }

    private boolean hasWord(Predicate<String> test) {
        return actions.stream().flatMap(action -> action.tokens().stream()).anyMatch(token -> test.test(token.text()));
    }

    private static String withoutTrailingSpace(String text) {
        int end = text.length();
        while (end > 0 && TemplateLexer.isSpace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(0, end);
    }
}
