package io.leasewatch.core.vaultlog;

import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the log shows of one ECS task.
 *
 * @param start whether the log has the task's start, and so its first reads
 * @param paths the reads of each path, in the order of the paths
 * @param withoutLogin the sessions under its name that no login shows to be its own
 * @param secrets the history of KV v2 paths
 * @param logins its tokens, by {@link Read#token}
 * @param newest the time of the log's newest entry, if that is known
 * @param arriving whether more entries are on their way, as they are to a stack
 */
public record LoggedTask(
        LogCoverage start,
        List<Reads> paths,
        List<Session> withoutLogin,
        Map<String, KvHistory> secrets,
        Map<String, Login> logins,
        @Nullable Instant newest,
        boolean arriving) {
    /** A token, and the question that gives the limits of its role. */
    public record Login(Token token, Question.OfAuthRole role) {}

    /** @param roleArn the task's own IAM role */
    public static LoggedTask of(Task task, @Nullable String roleArn, VaultLog.Excerpt log) {
        TaskKey key = TaskKey.of(task);
        List<Session> all = log.tasks().getOrDefault(key, TaskLog.NONE).sessions();
        List<Session> own = all.stream()
                .filter(session -> roleArn != null && session.madeBy(Task.idOf(roleArn), task.id()))
                .toList();
        Map<String, Reads> paths = new TreeMap<>();
        own.forEach(session -> session.paths().forEach((path, reads) -> paths.merge(path, reads, Reads::and)));
        Map<String, Login> logins = new HashMap<>();
        own.forEach(session -> session.tokens()
                .forEach((id, token) -> logins.put(
                        id,
                        new Login(token, Question.OfAuthRole.withId("auth/" + session.mount(), session.vaultRole())))));
        LogCoverage start;
        if (log.unreadable().contains(key)) {
            start = LogCoverage.UNREADABLE;
        } else if (all.stream().anyMatch(Session::cut)) {
            start = LogCoverage.CUT_ENTRY;
        } else if (paths.size() > Session.MOST_PATHS || paths.values().stream().anyMatch(Reads::overLimit)) {
            start = LogCoverage.TOO_MANY_PATHS;
        } else {
            start = start(task, own, log);
        }
        own.forEach(session -> addMissed(session, task, log, paths));
        return new LoggedTask(
                start,
                List.copyOf(paths.values()),
                all.stream()
                        .filter(session -> roleArn != null && session.mayBeMadeBy(Task.idOf(roleArn), task.id()))
                        .toList(),
                log.secrets(),
                logins,
                log.ends(),
                log.arriving());
    }

    /**
     * What the task started without counts once the log shows it, unless the task has read it since. Until then Vault is not asked,
     * as most such paths are never written.
     */
    private static void addMissed(Session session, Task task, VaultLog.Excerpt log, Map<String, Reads> paths) {
        session.missed()
                .forEach((path, at) -> log.secrets()
                        .getOrDefault(path, KvHistory.NONE)
                        .thereSince(at)
                        .filter(unused -> at.isBefore(task.runningSince().plus(Reads.START_UP)))
                        .ifPresent(there -> paths.putIfAbsent(path, new Reads(List.of(Read.missed(path, at, there))))));
    }

    private static LogCoverage start(Task task, List<Session> own, VaultLog.Excerpt log) {
        Instant begins = Session.earlier(log.begins(), Times.earliest(own, Session::logBegins));
        if (begins == null || begins.isAfter(task.createdAt())) {
            return LogCoverage.TOO_OLD;
        }
        if (own.isEmpty()) {
            return !log.arriving() && log.ends() != null && log.ends().isBefore(task.createdAt())
                    ? LogCoverage.TOO_NEW
                    : LogCoverage.NO_AWS_LOGIN;
        }
        if (!own.stream().allMatch(LoggedTask::beginsWithLogin)) {
            return LogCoverage.NO_AWS_LOGIN;
        }
        Instant first = Objects.requireNonNull(Times.earliest(own, Session::firstLogin));
        return task.startedAt() != null && first.isAfter(task.startedAt().plus(Reads.START_UP))
                ? LogCoverage.LATE_LOGIN
                : LogCoverage.COVERED;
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

    /** The latest read of each path, in the sessions that lack a login. */
    public Stream<Read> readsWithoutLogin() {
        return withoutLogin.stream()
                .flatMap(session -> session.paths().values().stream())
                .map(Reads::latest);
    }

    /** Whether any entry is the task's, or may be, however little of it arrived. */
    public boolean showsUseOfVault() {
        return start == LogCoverage.COVERED
                || start == LogCoverage.CUT_ENTRY
                || !logins.isEmpty()
                || !withoutLogin.isEmpty();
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

    /** The token that the read was made with, if the log has its login or a renewal. */
    public Optional<Login> loginOf(Read read) {
        return Optional.ofNullable(read.token()).map(logins::get);
    }

    /** The history of the secret that a receipt or a read names, with or without its {@code data/}. */
    public KvHistory historyOf(String path) {
        return VaultPath.apiPaths(path)
                .map(secrets::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(KvHistory.NONE);
    }

    /** When the certificate of this read was revoked, if the log hides its serial and has an entry that revokes it. */
    public Optional<Instant> revocationOf(Read read) {
        return Optional.ofNullable(read.serialDigest()).flatMap(digest -> Revocations.find(digest, secrets));
    }

    /** For an app that holds only what it read last, a first login or read that is missing hides nothing. */
    public LoggedTask forLatestReads() {
        return start == LogCoverage.LATE_LOGIN ? starting(LogCoverage.COVERED) : this;
    }

    /** An Agent reads each path as it starts, so a first read that comes long after that was not the first. */
    public LoggedTask forAnAgentSince(Instant started) {
        Instant late = started.plus(Reads.START_UP);
        return start == LogCoverage.COVERED
                        && paths.stream()
                                .anyMatch(reads -> reads.distinct().get(0).at().isAfter(late))
                ? starting(LogCoverage.LATE_READ)
                : this;
    }

    private LoggedTask starting(LogCoverage coverage) {
        return new LoggedTask(coverage, paths, withoutLogin, secrets, logins, newest, arriving);
    }

    @Override
    public String toString() {
        return Words.of(start) + ", " + paths;
    }
}
