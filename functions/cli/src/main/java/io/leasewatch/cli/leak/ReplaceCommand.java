package io.leasewatch.cli.leak;

import io.leasewatch.cli.account.Looks;
import io.leasewatch.cli.account.Places;
import io.leasewatch.cli.account.PlacesCommand;
import io.leasewatch.cli.control.Controls;
import io.leasewatch.cli.control.ReplaceRequests;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.core.UserError;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.leak.Holders;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Asks for every task that holds a secret to be replaced, while its credential still works. */
@Command(
        name = "replace",
        description = {
            "Replace the tasks that hold a secret, so that you can then revoke it.",
            "It marks each opted-in task that holds the secret as stale. The stack then restarts each one once, under the usual safety rules. The command names the tasks that it can't replace. For a KV or injected secret, write the new value first. It never revokes anything.",
            "With --wait it exits as holders --before does: 0 if no task still holds the secret, 1 if one does, and 3 if one might."
        },
        footer = {
            "  leasewatch replace database/creds/api --dry-run",
            "  leasewatch replace database/creds/api --reason \"INC-4211\" --urgent --wait"
        })
public final class ReplaceCommand extends PlacesCommand {
    private static final Duration USUAL_TIMEOUT = Duration.ofHours(1);

    @Parameters(
            paramLabel = "PATH",
            description = "A KV path, a role, a folder or a mount in Vault, or an injected secret's name or ARN.")
    private String path = "";

    @Option(
            names = "--reason",
            paramLabel = "WHY",
            description = "Your reason, which is kept in the history. Required, except in a dry run.")
    private @Nullable String reason;

    @Option(
            names = "--before",
            paramLabel = "TIME",
            description =
                    "What was issued or written before this time has leaked. Give it only when replace asks for it.")
    private @Nullable String before;

    @Option(names = "--urgent", description = "Skip the usual waits for these services alone, as expedite does.")
    private boolean urgent;

    @Option(names = "--dry-run", description = "Show what would be replaced, and change nothing.")
    private boolean dryRun;

    @Option(names = "--wait", description = "Show progress until every holder that can be replaced has stopped.")
    private boolean await;

    @Option(names = "--timeout", paramLabel = "DURATION", description = "The time limit of --wait. Default: 1h.")
    private @Nullable Duration timeout;

    @Option(names = "--cancel", description = "End the request for this path. A restart that has begun goes on.")
    private boolean cancel;

    @Override
    protected int run(Places places, Terminal terminal) {
        SecretPath secret = SecretPath.parse(path);
        checkOptions();
        String why = Controls.check(Objects.requireNonNullElse(reason, Controls.NO_REASON));
        if (cancel) {
            return places.order(
                    terminal, (account, screen) -> new ReplaceRequests(account, why, terminal).cancel(secret, screen));
        }
        var looks = new Looks(places, List.of(), null);
        var replacement = new Replacement(secret, places, looks, why, terminal);
        Replacement.Start start = replacement.start(before == null ? null : HoldersCommand.time(before, Instant.now()));
        if (dryRun) {
            replacement.describe(start);
            return 0;
        }
        int asked = replacement.request(start, urgent);
        String proof = replacement.proof(start.before());
        if (await && asked == 0) {
            return new ReplacementWait(new Holders.Query(secret, start.before()), places, looks, terminal)
                    .await(Objects.requireNonNullElse(timeout, USUAL_TIMEOUT), proof);
        }
        terminal.out().line("Revoke nothing yet. The proof that no holder is left is: " + proof);
        return asked;
    }

    private void checkOptions() {
        if (cancel && (before != null || urgent || dryRun || await)) {
            throw new UserError("--cancel ends a request, and takes none of --before, --urgent, --dry-run and --wait");
        }
        if (dryRun && await) {
            throw new UserError("a dry run leaves nothing to wait for; give --dry-run or --wait");
        }
        if (timeout != null && !await) {
            throw new UserError("--timeout limits --wait; add that, or leave it out");
        }
        if (reason == null && !dryRun) {
            throw new UserError(
                    "replace needs --reason WHY, which is kept in the history; to look first, use --dry-run");
        }
    }
}
