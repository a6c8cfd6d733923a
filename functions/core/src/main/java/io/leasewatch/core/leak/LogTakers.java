package io.leasewatch.core.leak;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.vaultlog.LoggedRead;
import io.leasewatch.core.vaultlog.Read;
import io.leasewatch.core.vaultlog.TaskKey;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Who took what from one path, by Vault's log. Unlike the rest of the log's evidence, it keeps those that are not tasks. */
public final class LogTakers implements Consumer<LoggedRead> {
    private final SecretPath path;
    private final Map<List<Object>, LoggedRead> firstReads = new LinkedHashMap<>();

    public LogTakers(SecretPath path) {
        this.path = path;
    }

    @Override
    public void accept(LoggedRead logged) {
        Read read = logged.read();
        if (path.covers(kindOf(read), read.path())
                && (path.version() == 0 || read.version() == 0 || read.version() == path.version())) {
            firstReads.merge(
                    List.of(logged.by(), logged.account(), read.content()),
                    logged,
                    (one, other) -> other.read().at().isBefore(one.read().at()) ? other : one);
        }
    }

    public Collection<LoggedRead> reads() {
        return Collections.unmodifiableCollection(firstReads.values());
    }

    /** The tasks of accounts that were not searched. Nothing shows whether they still run. */
    public List<HoldersReport.Possible> outside(HoldersReport report) {
        Set<String> searched = report.places().stream()
                .filter(place -> place.unread() == null)
                .map(place -> String.valueOf(place.account()))
                .collect(Collectors.toSet());
        Map<TaskKey, HoldersReport.Possible> found = new LinkedHashMap<>();
        for (LoggedRead logged : reads()) {
            TaskKey task = logged.task();
            if (task != null && !searched.contains(task.account()) && mayBeLeaked(logged.read(), report)) {
                // The log gives neither its Region nor its cluster.
                found.putIfAbsent(
                        task,
                        new HoldersReport.Possible(
                                "*",
                                null,
                                "arn:aws:ecs:*:%s:task/*/%s".formatted(task.account(), task.taskId()),
                                null,
                                logged.read().at().truncatedTo(ChronoUnit.SECONDS),
                                "unknown",
                                "Vault's log shows that it read %s, and its account %s was not searched"
                                        .formatted(logged.read().path(), task.account())));
            }
        }
        return List.copyOf(found.values());
    }

    private static boolean mayBeLeaked(Read read, HoldersReport report) {
        Instant before = report.before();
        if (before == null || read.at().isBefore(before) || read.pinned()) {
            return true;
        }
        if (read.kind() == Read.Kind.LEASE || read.kind() == Read.Kind.CERTIFICATE) {
            return false;
        }
        return report.sources().stream()
                .noneMatch(source -> read.isAt(source.source())
                        && source.writtenAt() != null
                        && !source.writtenAt().isBefore(before)
                        && read.at().isAfter(source.writtenAt()));
    }

    private static CredentialCheck.Kind kindOf(Read read) {
        return switch (read.kind()) {
            case KV1 -> CredentialCheck.Kind.KV1;
            case KV2 -> CredentialCheck.Kind.KV2;
            default -> CredentialCheck.Kind.UNKNOWN;
        };
    }
}
