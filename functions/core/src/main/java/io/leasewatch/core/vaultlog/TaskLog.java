package io.leasewatch.core.vaultlog;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Every session that has one task's id and account. Sessions of other IAM roles can be among them. */
public record TaskLog(List<Session> sessions) {
    public static final TaskLog NONE = new TaskLog(List.of());

    public TaskLog and(TaskLog other) {
        Map<String, Session> merged = new TreeMap<>();
        for (List<Session> some : List.of(sessions, other.sessions)) {
            some.forEach(session -> merged.merge(session.name() + " " + session.vaultRole(), session, Session::and));
        }
        return new TaskLog(List.copyOf(merged.values()));
    }

    /** The same sessions, with a note that the log which showed them began at this time. */
    public TaskLog readFrom(Instant logBegins) {
        return new TaskLog(
                sessions.stream().map(session -> session.readFrom(logBegins)).toList());
    }

    /** The keys of the histories that judge it: of KV v2 secrets that it read, secrets that it did not find, and revocations. */
    public Stream<String> histories() {
        return sessions.stream()
                .flatMap(session -> Stream.concat(
                        session.paths().values().stream()
                                .flatMap(reads -> reads.distinct().stream())
                                .flatMap(TaskLog::historyOf),
                        session.missed().keySet().stream()));
    }

    private static Stream<String> historyOf(Read read) {
        return read.kind() == Read.Kind.KV2
                ? Stream.of(read.path())
                : Stream.ofNullable(read.serialDigest()).map(Revocations::keyOf);
    }
}
