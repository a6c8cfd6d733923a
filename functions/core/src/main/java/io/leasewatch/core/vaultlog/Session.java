package io.leasewatch.core.vaultlog;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the log shows of one display name under one Vault role. It is stored by its field names.
 *
 * @param name {@code MOUNT-ROLENAME/TASKID}
 * @param vaultRole the id of the role in Vault. It tells apart two mounts that give the same display name
 * @param mount the AWS auth mount, without slashes at its ends; absent until a login shows it
 * @param logBegins where a backfill's log began, since that reaches further back than the subscription
 * @param paths by {@link Read#source}
 * @param tokens by {@link Read#token}
 * @param missed by KV path, when it was first told that nothing is there
 * @param cut whether one of its entries was cut short
 */
public record Session(
        String name,
        String vaultRole,
        @Nullable String mount,
        @Nullable Instant firstLogin,
        @Nullable Instant logBegins,
        Map<String, Reads> paths,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Token> tokens,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Instant> missed,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean cut) {

    /** One more than this is kept, which shows that the limit was passed. */
    public static final int MOST_PATHS = 100;

    /** So many of the earliest tokens are kept, and as many of the latest. */
    private static final int TOKENS_KEPT = 16;

    /** The earliest are kept, as only those of the task's start count. */
    private static final int MOST_MISSED = 50;

    /** A stored session leaves out an empty map. */
    public Session {
        tokens = Objects.requireNonNullElse(tokens, Map.of());
        missed = Objects.requireNonNullElse(missed, Map.of());
    }

    static Session empty(String name, String vaultRole) {
        return new Session(name, vaultRole, null, null, null, Map.of(), Map.of(), Map.of(), false);
    }

    Session loggedIn(@Nullable String where, @Nullable Instant at) {
        return new Session(name, vaultRole, where, at, logBegins, paths, tokens, missed, cut);
    }

    Session readFrom(Instant time) {
        return new Session(name, vaultRole, mount, firstLogin, time, paths, tokens, missed, cut);
    }

    Session with(Read read) {
        return new Session(
                name,
                vaultRole,
                mount,
                firstLogin,
                logBegins,
                Map.of(read.source().toString(), new Reads(List.of(read))),
                tokens,
                missed,
                cut);
    }

    Session with(@Nullable String id, @Nullable Token token) {
        return id == null || token == null
                ? this
                : new Session(name, vaultRole, mount, firstLogin, logBegins, paths, Map.of(id, token), missed, cut);
    }

    Session missing(String path, Instant at) {
        return new Session(name, vaultRole, mount, firstLogin, logBegins, paths, tokens, Map.of(path, at), cut);
    }

    Session cutShort() {
        return new Session(name, vaultRole, mount, firstLogin, logBegins, paths, tokens, missed, true);
    }

    Session and(Session other) {
        return new Session(
                name,
                vaultRole,
                mount != null ? mount : other.mount,
                earlier(firstLogin, other.firstLogin),
                earlier(logBegins, other.logBegins),
                pathsWith(other),
                tokensWith(other),
                missedWith(other),
                cut || other.cut);
    }

    private Map<String, Reads> pathsWith(Session other) {
        if (other.paths.isEmpty()
                || other.paths.entrySet().stream()
                        .allMatch(path ->
                                paths.getOrDefault(path.getKey(), Reads.NONE).has(path.getValue()))) {
            return paths;
        }
        var all = new TreeMap<>(paths);
        other.paths.forEach((path, reads) -> all.merge(path, reads, Reads::and));
        while (all.size() > MOST_PATHS + 1) {
            all.pollLastEntry();
        }
        return Collections.unmodifiableMap(all);
    }

    private Map<String, Token> tokensWith(Session other) {
        if (other.tokens.isEmpty()) {
            return tokens;
        }
        Map<String, Token> all = new TreeMap<>(tokens);
        other.tokens.forEach((id, token) -> all.merge(id, token, Token::and));
        if (all.size() <= 2 * TOKENS_KEPT) {
            return Collections.unmodifiableMap(all);
        }
        List<String> byAge = all.entrySet().stream()
                .sorted(Comparator.comparing(entry -> entry.getValue().issuedAt()))
                .map(Map.Entry::getKey)
                .toList();
        byAge.stream().skip(TOKENS_KEPT).limit(byAge.size() - 2L * TOKENS_KEPT).forEach(all::remove);
        return Collections.unmodifiableMap(all);
    }

    private Map<String, Instant> missedWith(Session other) {
        if (other.missed.isEmpty()) {
            return missed;
        }
        Map<String, Instant> all = new TreeMap<>(missed);
        other.missed.forEach((path, at) -> all.merge(path, at, Times::min));
        all.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .skip(MOST_MISSED)
                .map(Map.Entry::getKey)
                .toList()
                .forEach(all::remove);
        return Collections.unmodifiableMap(all);
    }

    /** Whether this task and IAM role made it. The whole name is compared: {@code aws-my-app/} also ends in {@code -app/}. */
    boolean madeBy(String roleName, String taskId) {
        return mount != null && name.equals(mount.replace('/', '-') + "-" + roleName + "/" + taskId);
    }

    /** Whether only the missing login keeps it from being told apart from another role's. */
    boolean mayBeMadeBy(String roleName, String taskId) {
        return mount == null && name.endsWith("-" + roleName + "/" + taskId);
    }

    static @Nullable Instant earlier(@Nullable Instant one, @Nullable Instant other) {
        return one == null ? other : other == null ? one : Times.min(one, other);
    }
}
