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

    /** The KV v2 paths that any session has read. */
    public Stream<String> kv2Paths() {
        return sessions.stream()
                .flatMap(session -> session.paths().values().stream())
                .map(Reads::latest)
                .filter(read -> read.kind() == Read.Kind.KV2)
                .map(Read::path);
    }
}
