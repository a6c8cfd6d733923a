package io.leasewatch.cli.adopt;

import java.util.List;

/**
 * Passes the path and the answer of each {@code secret} and {@code pkiCert} call through two helper templates. The call
 * keeps its arguments, each is evaluated once, and the pipeline yields the same value, so Vault is asked nothing more.
 *
 * <pre>
 * secret P A    secret (executeTemplate "leasewatch.path" P) A | executeTemplate "leasewatch.note" | scratch.Get
 * P | secret    P | executeTemplate "leasewatch.path" | secret | executeTemplate "leasewatch.note" | scratch.Get
 * </pre>
 */
final class SecretCallRewriter {
    private static final String CALL = "executeTemplate";
    private static final String PATH = "\"leasewatch.path\"";
    private static final String[] NOTE = {"|", CALL, "\"leasewatch.note\"", "|", "scratch.Get"};

    private SecretCallRewriter() {}

    static boolean readsVault(List<Action> actions) {
        for (Action action : actions) {
            for (int i = 0; i < action.tokens().size(); i++) {
                if (isCall(action, i)) {
                    return true;
                }
            }
        }
        return false;
    }

    static void add(Action action, Edits edits) {
        // From the right, so that a call inside another's arguments closes first.
        for (int i = action.tokens().size() - 1; i >= 0; i--) {
            if (!isCall(action, i)) {
                continue;
            }
            if (action.endsACommand(i + 1)) {
                edits.insert(action.startOf(i), CALL + " " + PATH + " | ");
            } else {
                edits.insert(action.startOf(i + 1), "(" + CALL + " " + PATH + " ");
                edits.insert(action.endOf(action.lastOfArgument(i + 1)), ")");
            }
            edits.insert(action.endOf(action.lastOfCommand(i)), " " + String.join(" ", NOTE));
        }
    }

    static void remove(Action action, Edits edits) {
        for (int i = 1; i < action.tokens().size(); i++) {
            if (action.has(i, NOTE)) {
                edits.remove(action.endOf(i - 1), action.endOf(i + NOTE.length - 1));
            } else if (action.has(i, CALL, PATH, "|") && !action.word(i + 3).isEmpty()) {
                edits.remove(action.startOf(i), action.startOf(i + 3));
            } else if (action.has(i, "(", CALL, PATH) && !action.endsACommand(i + 3)) {
                int last = action.lastOfArgument(i + 3);
                if (action.has(last + 1, ")")) {
                    edits.remove(action.startOf(i), action.startOf(i + 3));
                    edits.remove(action.endOf(last), action.endOf(last + 1));
                }
            }
        }
    }

    /** A call with no path at all reads nothing. */
    private static boolean isCall(Action action, int index) {
        return (action.has(index, "secret") || action.has(index, "pkiCert"))
                && action.startsACommand(index)
                && (!action.endsACommand(index + 1) || action.has(index - 1, "|"));
    }
}
