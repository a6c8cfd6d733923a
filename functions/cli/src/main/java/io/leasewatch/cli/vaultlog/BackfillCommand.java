package io.leasewatch.cli.vaultlog;

import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.dynamodb.DynamoVaultLog;
import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.AccountCommand;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.vaultlog.KvHistory;
import io.leasewatch.core.vaultlog.LogReducer;
import io.leasewatch.core.vaultlog.TaskKey;
import io.leasewatch.core.vaultlog.TaskLog;
import io.leasewatch.core.vaultlog.VaultLog;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Stores the reads of tasks that started before the stack subscribed to Vault's audit log. */
@Command(
        name = "backfill",
        description = {
            "Load older entries of Vault's audit log into the stack.",
            "The stack receives only the entries written since it subscribed to the log. With older ones, it can also check the tasks that were already running. Only the entries of running tasks are stored, and it is safe to run this again."
        },
        footer = "  leasewatch backfill --stack leasewatch --vault-log-group /vault/audit")
public final class BackfillCommand extends AccountCommand {
    @Mixin
    private VaultLogOptions logs = new VaultLogOptions();

    @Override
    protected int run(Account account, Terminal terminal) {
        Connections connections = account.connections();
        DynamoVaultLog stored = connections
                .vaultLog()
                .orElseThrow(() -> new UserError(
                        "backfill needs a stack that was deployed with VaultAuditLogGroup; name it with --stack,"
                                + " or update yours with that parameter"));
        boolean shared = connections
                .configuration()
                .get("LEASEWATCH_VAULT_LOG_TABLE_ARN")
                .isPresent();
        if (shared && connections.hasTable()) {
            throw new UserError(
                    "this stack only reads a shared table; in the log's account, run backfill with the --stack that keeps it");
        }
        // The tasks of other accounts can't be listed from here, so a shared table gets every task in the log.
        RunningTasks running = shared
                ? null
                : terminal.during(
                        () -> "Listing tasks", () -> RunningTasks.in(connections.fleet(), account.watchedClusters()));
        // Asked before the log is read: an entry that arrives later than that can't be in what was read.
        Optional<Instant> subscribed = stored.begins();
        LogReducer log = logs.read(connections, terminal, () -> {
            if (running == null) {
                throw new UserError(
                        "add --vault-log-since with the age of the oldest task in any account, such as 30d");
            }
            return running.oldest();
        });
        VaultLog.Excerpt excerpt = running == null
                ? log.whole()
                : log.about(running.tasks().stream().map(TaskKey::of).toList(), List.of());
        Instant begins = Objects.requireNonNull(excerpt.begins());
        Instant ends = Objects.requireNonNull(excerpt.ends());
        if (subscribed.filter(ends::isBefore).isPresent()) {
            throw new UserError("the log ends at %s, and the stack's entries begin at %s; add the files in between"
                    .formatted(Times.format(ends), Times.format(subscribed.get())));
        }
        Map<String, KvHistory> secrets = new HashMap<>(excerpt.secrets());
        secrets.keySet()
                .retainAll(excerpt.tasks().values().stream()
                        .flatMap(TaskLog::histories)
                        .collect(Collectors.toSet()));
        terminal.during(() -> "Storing", () -> {
            stored.backfill(begins, excerpt.tasks(), secrets);
            return secrets;
        });
        int count = excerpt.tasks().size();
        terminal.out()
                .line(
                        running == null
                                ? "Stored the entries of %s. To see which are now covered, run in each account: leasewatch audit"
                                        .formatted(Text.count(count, "task"))
                                : "Stored the entries of %d of %s. To see which are now covered, run: leasewatch audit"
                                        .formatted(
                                                count,
                                                Text.count(running.tasks().size(), "running task")));
        return 0;
    }
}
