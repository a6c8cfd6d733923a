package io.leasewatch.cli.vaultlog;

import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.dynamodb.DynamoVaultLog;
import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.AccountCommand;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.UserError;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.vaultlog.KvHistory;
import io.leasewatch.core.vaultlog.LogReducer;
import io.leasewatch.core.vaultlog.TaskKey;
import io.leasewatch.core.vaultlog.TaskLog;
import io.leasewatch.core.vaultlog.VaultLog;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
                        "backfill needs a stack that was deployed with VaultAuditLogGroup; name it with --stack"));
        // Asked before the log is read: an entry that arrives later than that can't be in what was read.
        Optional<Instant> subscribed = stored.begins();
        LogReducer log = logs.read(connections, terminal);
        List<Task> running = terminal.during(() -> "Listing tasks", () -> running(connections.fleet(), account));
        VaultLog.Excerpt excerpt = log.about(running.stream().map(TaskKey::of).toList());
        Instant begins = Objects.requireNonNull(excerpt.begins());
        Instant ends = Objects.requireNonNull(excerpt.ends());
        if (subscribed.filter(ends::isBefore).isPresent()) {
            throw new UserError("the log ends at %s, and the stack's entries begin at %s; add the files in between"
                    .formatted(Times.format(ends), Times.format(subscribed.get())));
        }
        Map<TaskKey, TaskLog> tasks = new HashMap<>();
        Map<String, KvHistory> secrets = new HashMap<>();
        excerpt.tasks().forEach((task, entries) -> {
            tasks.put(task, entries.readFrom(begins));
            entries.kv2Paths()
                    .filter(excerpt.secrets()::containsKey)
                    .forEach(path -> secrets.put(path, excerpt.secrets().get(path)));
        });
        terminal.during(() -> "Storing", () -> {
            stored.addReads(tasks, secrets);
            return tasks;
        });
        terminal.out()
                .line("Stored the entries of %d of %s. To see which are now covered, run: leasewatch audit"
                        .formatted(tasks.size(), Text.count(running.size(), "running task")));
        return 0;
    }

    private static List<Task> running(Fleet fleet, Account account) {
        List<String> watched = account.watchedClusters();
        List<Task> tasks = new ArrayList<>();
        for (String cluster : watched.isEmpty() ? fleet.clusters() : watched) {
            for (List<String> page : fleet.taskPages(cluster, null)) {
                if (!page.isEmpty()) {
                    tasks.addAll(fleet.tasks(cluster, page));
                }
            }
        }
        return tasks;
    }
}
