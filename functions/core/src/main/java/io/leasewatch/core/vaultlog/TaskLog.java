package io.leasewatch.core.vaultlog;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Every session that has one task's id and account. Sessions of other IAM roles can be among them. */
public record TaskLog(List<Session> sessions) {
    public static final TaskLog NONE = new TaskLog(List.of());

    private static final Comparator<Session> BY_NAME =
            Comparator.comparing(Session::name).thenComparing(Session::vaultRole);

    public TaskLog and(TaskLog other) {
        List<Session> all = new ArrayList<>(sessions);
        for (Session session : other.sessions) {
            int at = 0;
            while (at < all.size() && BY_NAME.compare(all.get(at), session) != 0) {
                at++;
            }
            if (at < all.size()) {
                all.set(at, all.get(at).and(session));
            } else {
                all.add(session);
            }
        }
        all.sort(BY_NAME);
        return new TaskLog(List.copyOf(all));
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
