package io.leasewatch.cli.adopt;

import io.leasewatch.cli.resource.Resources;
import io.leasewatch.core.UserError;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.CRC32;

/**
 * What adopt appends: the helper templates, and the actions that write the sources file and then print the body. Its
 * last line holds a checksum, so that any release can remove the footer of any other without losing someone's edit.
 */
final class Footer {
    private static final String NO_LOOKUP = "      {{- /* --no-follow-token */ -}}\n";
    private static final String LOGIN = "      {{- scratch.MapSet \"leasewatch.lines\" \"login\" %s -}}\n";
    private static final String WRITE = "  {{- printf \"%%ssha256 %%s\\n\" $lines (sha256Hex $content) | %s -}}\n";

    private Footer() {}

    /**
     * It is ASCII, prints only the body, and ends in a trim marker and a line break.
     *
     * @param targets the stanzas that render the template, all with the same delimiters
     */
    static String write(List<Target> targets, AgentSettings agent, TokenLookup lookup) {
        Delimiters delimiters = targets.get(0).delimiters();
        String writes =
                targets.stream().map(target -> WRITE.formatted(writeTo(target))).collect(Collectors.joining());
        String text = delimiters.respell(resource("footer")
                .replace("@LOGIN@\n", agent.role() == null ? "" : LOGIN.formatted(quote("login " + agent.role())))
                .replace("@TOKEN@\n", actions(lookup))
                .replace("@RENDER_NOW@\n", renderNow(targets, agent))
                .replace("@AGENT@", agent.renders() == null ? "\"\"" : "\"agent " + agent.renders() + "\\n\"")
                .replace("@WRITES@\n", writes));
        return text + lastLine(text, delimiters) + "\n";
    }

    static String writeTo(Target target) {
        return "writeToFile %s \"\" \"\" %s".formatted(quote(target.destination() + ".sources"), mode(target));
    }

    /** A failed write restarts the Agent's templates, which take new leases, so the owner must be able to write. */
    private static String mode(Target target) {
        return "\"0%o\"".formatted(target.mode() | 0600);
    }

    static TokenLookup lookupIn(String footer) {
        if (footer.contains("\"auth/token/lookup-self\"")) {
            return footer.contains("\"sys/internal/ui/mounts\"") ? TokenLookup.IF_ALLOWED : TokenLookup.ALWAYS;
        }
        return footer.contains("/* --no-follow-token */") ? TokenLookup.NEVER : TokenLookup.LEFT_OUT;
    }

    /** The template makes the file of requests itself, since reading a missing one would restart all the templates. */
    private static String renderNow(List<Target> targets, AgentSettings agent) {
        Target first = targets.get(0);
        if (agent.runsOnce() || targets.stream().anyMatch(Target::restricted)) {
            return "";
        }
        return resource("render-now")
                .replace("@SOURCES@", writeTo(first))
                .replace("@MODE@", mode(first))
                .replace("@FILE@", quote(first.destination() + ".wanted.sources"));
    }

    private static String actions(TokenLookup lookup) {
        return switch (lookup) {
            case ALWAYS -> resource("token");
            case IF_ALLOWED ->
                resource("default-policy")
                        .replace("@TOKEN@\n", resource("token").indent(2));
            case NEVER -> NO_LOOKUP;
            case LEFT_OUT -> "";
        };
    }

    /** Refuses a footer that is not as some release wrote it, apart from white space. */
    static void checkUnedited(String footer, Delimiters delimiters) {
        List<Action> actions = TemplateLexer.actions(footer, delimiters);
        int last = actions.isEmpty() ? 0 : actions.get(actions.size() - 1).start();
        if (!footer.substring(last).strip().equals(lastLine(footer.substring(0, last), delimiters))) {
            throw new UserError("the part that adopt added at the end was edited; move your change above the end that"
                    + " comes before \"Added by leasewatch adopt\", and put the rest back as it was");
        }
    }

    private static String lastLine(String before, Delimiters delimiters) {
        var checksum = new CRC32();
        checksum.update(before.replaceAll("\\s", "").getBytes(StandardCharsets.UTF_8));
        return delimiters.respell(
                "{{- /* End of leasewatch adopt " + HexFormat.of().toHexDigits((int) checksum.getValue()) + " */ -}}");
    }

    /** A Go string in ASCII, which reads the same in a template of any encoding and with any delimiters. */
    private static String quote(String text) {
        var quoted = new StringBuilder("\"");
        for (byte next : text.getBytes(StandardCharsets.UTF_8)) {
            boolean plain = next >= ' ' && next <= '~' && next != '"' && next != '\\' && next != '{' && next != '}';
            quoted.append(
                    plain ? Character.toString(next) : "\\x" + HexFormat.of().toHexDigits(next));
        }
        return quoted.append('"').toString();
    }

    private static String resource(String name) {
        return Resources.text(Footer.class, name + ".ctmpl").replace("\r\n", "\n");
    }
}
