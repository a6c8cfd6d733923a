package io.leasewatch.cli.vaultlog;

import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.vaultlog.LogFiles;
import io.leasewatch.adapters.vaultlog.LogGroup;
import io.leasewatch.cli.account.Places;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.UserError;
import io.leasewatch.core.leak.LogTakers;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import io.leasewatch.core.vaultlog.LogReducer;
import io.leasewatch.core.vaultlog.VaultLog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name Vault's audit log. A command adds them with {@code @Mixin}. */
public final class VaultLogOptions {
    private static final String STANDARD_INPUT = "-";

    /** For clocks that differ, and for the writes of the versions that a deployment then read. */
    private static final Duration BEFORE_A_TASK = Duration.ofHours(1);

    @Option(
            names = "--vault-log",
            paramLabel = "FILE",
            description =
                    "A file of Vault's audit log, which shows the secrets that each task read. Repeat it for each file. A gzip file is"
                            + " unpacked, and - is standard input.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = "--vault-log-group",
            paramLabel = "NAME",
            description = "The CloudWatch Logs group that has Vault's audit log.")
    private List<String> groups = new ArrayList<>();

    @Option(
            names = "--vault-log-since",
            paramLabel = "DURATION",
            description =
                    "Read only this far back in the log group, such as 14d, and not to the oldest running task. Tasks that started earlier can't then be checked by the log.")
    private @Nullable String since;

    public boolean given() {
        return !files.isEmpty() || !groups.isEmpty() || since != null;
    }

    /** Reads the whole log, with progress, and says what it had. */
    public LogReducer read(Connections connections, Terminal terminal) {
        return read(connections, terminal, () -> null, null);
    }

    /** The same, telling the listener of each read, also of those that no task made. */
    public LogReducer read(Connections connections, Terminal terminal, LogTakers listener) {
        return read(connections, terminal, () -> null, listener);
    }

    /** The log of the running tasks in these clusters, or null if none was given. */
    public @Nullable VaultLog readFor(Places places, List<String> clusters, Terminal terminal) {
        return given()
                ? read(
                        places.own(),
                        terminal,
                        () -> terminal.during(() -> "Listing tasks", () -> RunningTasks.oldest(places, clusters)))
                : null;
    }

    /** @param oldestTask when the oldest task that matters was created, if that is known. A group is read only back to it */
    LogReducer read(Connections connections, Terminal terminal, Supplier<@Nullable Instant> oldestTask) {
        return read(connections, terminal, oldestTask, null);
    }

    private LogReducer read(
            Connections connections,
            Terminal terminal,
            Supplier<@Nullable Instant> oldestTask,
            @Nullable LogTakers listener) {
        if (since != null && groups.isEmpty()) {
            throw new UserError("--vault-log-since limits a log group; add --vault-log-group, or leave it out");
        }
        if (files.isEmpty() && groups.isEmpty()) {
            throw new UserError("name Vault's audit log with --vault-log or --vault-log-group");
        }
        if (Stream.concat(files.stream(), groups.stream()).anyMatch(String::isBlank)) {
            throw new UserError("--vault-log or --vault-log-group is empty; give it a value, or leave it out");
        }
        Instant oldest = since != null || groups.isEmpty() ? null : oldestTask.get();
        Instant from = since != null
                ? connections.clock().instant().minus(Times.parse(since))
                : oldest == null ? null : oldest.minus(BEFORE_A_TASK);
        var log = new LogReducer(
                connections.configuration().get("VAULT_NAMESPACE").orElse(""));
        Optional.ofNullable(listener).ifPresent(log::onRead);
        var fromFiles = new LogFiles(log);
        var fromGroups = new LogGroup(connections, log);
        List<String> withoutEntries = terminal.during(
                () -> "Reading Vault's log: %,d MB".formatted((fromFiles.bytes() + fromGroups.bytes()) / 1_000_000),
                () -> {
                    List<String> empty = new ArrayList<>();
                    each(files, file -> read(file, fromFiles), log, empty);
                    each(groups, group -> fromGroups.read(group, from), log, empty);
                    return empty;
                });
        String skipped = skipped(log.skipped(), fromFiles.tooLong());
        if (log.about(List.of(), List.of()).ends() == null) {
            throw new UserError(
                    log.entries() > 0
                            ? "Vault's log has requests and no responses, so it can't show what a task was given; have its shipper or its audit device's filter keep the responses"
                            : "found no entry of Vault's audit log in " + Text.some(withoutEntries, 3) + skipped
                                    + "; expected JSON objects with the fields type, time and request");
        }
        withoutEntries.forEach(name -> terminal.remark("warning: " + name + " has no entry of Vault's audit log"));
        if (log.cut() > 0) {
            terminal.remark("warning: entries that were cut short: " + log.cut()
                    + ". Their tasks are not covered; raise the line limit of the log's shipper");
        }
        terminal.remark(summary(log) + skipped + ".");
        return log;
    }

    private static void each(List<String> names, Consumer<String> read, LogReducer log, List<String> withoutEntries) {
        for (String name : new LinkedHashSet<>(names)) {
            long before = log.entries();
            read.accept(name);
            if (log.entries() == before) {
                withoutEntries.add(name.equals(STANDARD_INPUT) ? "standard input" : Words.quote(name));
            }
        }
    }

    private static void read(String file, LogFiles reader) {
        if (!file.equals(STANDARD_INPUT)) {
            reader.read(Path.of(file));
            return;
        }
        try {
            reader.read(System.in);
        } catch (IOException e) {
            throw new UserError("standard input could not be read to its end; give the log as a file");
        }
    }

    private static String summary(LogReducer log) {
        VaultLog.Excerpt span = log.about(List.of(), List.of());
        return "Vault's log: %d %s from %s to %s"
                .formatted(
                        log.entries(),
                        log.entries() == 1 ? "entry" : "entries",
                        Times.format(Objects.requireNonNull(span.begins())),
                        Times.format(Objects.requireNonNull(span.ends())));
    }

    private static String skipped(long others, long tooLong) {
        List<String> parts = new ArrayList<>();
        if (others > 0) {
            parts.add(others + (others == 1 ? " line that is no entry" : " lines that are not entries"));
        }
        if (tooLong > 0) {
            parts.add("%d %s of more than %d MiB"
                    .formatted(tooLong, tooLong == 1 ? "line" : "lines", LogFiles.LONGEST_LINE >> 20));
        }
        return parts.isEmpty() ? "" : " (skipped " + String.join(" and ", parts) + ")";
    }
}
