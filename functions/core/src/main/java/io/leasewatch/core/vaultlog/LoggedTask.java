package io.leasewatch.core.vaultlog;

import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the log shows of one ECS task.
 *
 * @param start whether the log has the task's start, and so its first reads
 * @param paths the reads of each path, in the order of the paths
 * @param secrets the history of KV v2 paths
 * @param arriving whether more entries are on their way, as they are to a stack
 */
public record LoggedTask(LogCoverage start, List<Reads> paths, Map<String, KvHistory> secrets, boolean arriving) {

    /** @param roleArn the task's own IAM role */
    public static LoggedTask of(Task task, @Nullable String roleArn, VaultLog.Excerpt log) {
        TaskKey key = TaskKey.of(task);
        List<Session> own = log.tasks().getOrDefault(key, TaskLog.NONE).sessions().stream()
                .filter(session -> roleArn != null && session.madeBy(Task.idOf(roleArn), task.id()))
                .toList();
        Map<String, Reads> paths = new TreeMap<>();
        own.forEach(session -> session.paths().forEach((path, reads) -> paths.merge(path, reads, Reads::and)));
        LogCoverage start = log.unreadable().contains(key)
                ? LogCoverage.UNREADABLE
                : paths.size() > Session.MOST_PATHS ? LogCoverage.TOO_MANY_PATHS : start(task, own, log);
        return new LoggedTask(start, List.copyOf(paths.values()), log.secrets(), log.ends() == null);
    }

    private static LogCoverage start(Task task, List<Session> own, VaultLog.Excerpt log) {
        Instant begins = Session.earlier(log.begins(), Times.earliest(own, Session::logBegins));
        if (begins == null || begins.isAfter(task.createdAt())) {
            return LogCoverage.TOO_OLD;
        }
        if (own.isEmpty()) {
            return log.ends() != null && log.ends().isBefore(task.createdAt())
                    ? LogCoverage.TOO_NEW
                    : LogCoverage.NO_AWS_LOGIN;
        }
        return own.stream().allMatch(LoggedTask::beginsWithLogin) ? LogCoverage.COVERED : LogCoverage.NO_AWS_LOGIN;
    }

    /** A read from before the first login that we have shows that entries are missing. Vault's nodes' clocks may differ. */
    private static boolean beginsWithLogin(Session session) {
        Instant login = session.firstLogin();
        return login != null
                && session.paths().values().stream()
                        .noneMatch(reads -> reads.distinct().get(0).at().isBefore(login.minusSeconds(1)));
    }

    /** Whether the task's login or its first read may be among the entries that have not yet arrived. */
    public boolean awaitsEntries() {
        return arriving && (paths.isEmpty() || start == LogCoverage.NO_AWS_LOGIN);
    }

    /** The first reason why the log does not show everything that the task took. */
    public LogCoverage coverage() {
        return coverageOf(paths.stream());
    }

    /** The same for some of its paths. */
    public LogCoverage coverageOf(Stream<Reads> some) {
        return Stream.concat(
                        Stream.of(start),
                        some.flatMap(reads -> reads.distinct().stream()).map(LogCoverage::of))
                .filter(each -> each != LogCoverage.COVERED)
                .findFirst()
                .orElse(LogCoverage.COVERED);
    }

    /** What must be looked up to judge a read. A KV v2 read stands for the newest version that has the same data. */
    public List<Credential> origins(Read read) {
        List<Credential> origins = new ArrayList<>();
        if (read.lease() != null) {
            // The log hashes a token's accessor, so the token's end can't be looked up.
            origins.add(new Credential.Lease(read.lease(), null, true));
        }
        Instant stamp = Objects.requireNonNullElse(read.stamp(), read.at());
        switch (read.kind()) {
            case KV2 -> origins.add(kv2(read));
            case KV1 -> origins.add(new Credential.Kv1(read.path()));
            case STATIC_ROLE -> origins.add(new Credential.StaticRole(read.path(), stamp));
            case CERTIFICATE ->
                origins.add(
                        new Credential.Certificate(read.path(), Objects.requireNonNullElse(read.serial(), ""), stamp));
            default -> {}
        }
        return origins;
    }

    /**
     * The log hashes a version's creation time, so the time of the entry stands in for it. A version that Vault created
     * after that time is another one, even if it has the same number.
     */
    private Credential kv2(Read read) {
        return secrets.getOrDefault(read.path(), KvHistory.NONE)
                .rewriteOf(read)
                .map(same -> new Credential.Kv2(read.path(), false, same.version(), same.at()))
                .orElseGet(() -> new Credential.Kv2(read.path(), read.pinned(), read.version(), read.at()));
    }

    @Override
    public String toString() {
        return Words.of(start) + ", " + paths;
    }
}
