package io.leasewatch.cli.adopt;

import io.leasewatch.cli.resource.Resources;
import io.leasewatch.core.UserError;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;

/**
 * What adopt appends: the helper templates, and the actions that write the sources file and then print the body. Its
 * last line holds a checksum, so that any release can remove the footer of any other without losing someone's edit.
 */
final class Footer {
    private static final String TOKEN_PATH = "\"auth/token/lookup-self\"";

    private Footer() {}

    /** It is ASCII, prints only the body, and ends in a trim marker and a line break. */
    static String write(Target target, boolean followToken) {
        String actions = resource("footer").replace("      @TOKEN@\n", followToken ? resource("token") : "");
        // A failed write restarts the Agent's templates, which take new leases, so the owner must be able to write.
        String text = target.delimiters()
                .respell(actions)
                .replace("@MODE@", "\"0%o\"".formatted(target.mode() | 0600))
                .replace("@FILE@", quote(target.destination() + ".sources"));
        return text + lastLine(text, target.delimiters()) + "\n";
    }

    static boolean followsToken(String footer) {
        return footer.contains(TOKEN_PATH);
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

    /** A Go string in ASCII, which reads the same in a template of any encoding. */
    private static String quote(String text) {
        var quoted = new StringBuilder("\"");
        for (byte next : text.getBytes(StandardCharsets.UTF_8)) {
            boolean plain = next >= ' ' && next <= '~' && next != '"' && next != '\\';
            quoted.append(
                    plain ? Character.toString(next) : "\\x" + HexFormat.of().toHexDigits(next));
        }
        return quoted.append('"').toString();
    }

    private static String resource(String name) {
        return Resources.text(Footer.class, name + ".ctmpl").replace("\r\n", "\n");
    }
}
