package io.leasewatch.core.vaultlog;

import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What has lately happened in Vault, by its log. While the log is prompt, this spares the calls that would find nothing
 * new. It names no path, since the stacks of every account may read it. It is stored by its field names.
 *
 * @param newest when the newest entry was written
 * @param revokedAt when the last entry arrived that may have ended a lease. The log hashes which lease that was
 * @param written when a write of a KV secret arrived, by a hash of the secret's name
 */
public record LogActivity(
        @Nullable Instant newest, @Nullable Instant revokedAt, Map<String, Instant> written) {
    public static final LogActivity NONE = new LogActivity(null, null, Map.of());

    /** A log whose newest entry is older than this is quiet or late, and nothing is left to it. */
    public static final Duration PROMPT = Duration.ofSeconds(30);

    /** Stands for every secret, when too many were written to name them. */
    static final String ANY = "*";

    static final int MOST_NAMED = 100;

    /** Longer than two of the slowest pulse's periods. */
    private static final Duration WRITES_KEPT = Duration.ofSeconds(90);

    public LogActivity and(LogActivity other) {
        Map<String, Instant> both = new TreeMap<>(written);
        other.written.forEach((name, at) -> both.merge(name, at, Times::max));
        Instant last = both.values().stream().reduce(Instant.EPOCH, Times::max);
        both.values().removeIf(at -> at.plus(WRITES_KEPT).isBefore(last));
        return new LogActivity(
                later(newest, other.newest),
                later(revokedAt, other.revokedAt),
                both.size() > MOST_NAMED ? Map.of(ANY, last) : both);
    }

    private boolean prompt(Instant now) {
        return newest != null && now.isBefore(newest.plus(PROMPT));
    }

    /** True unless the log shows that no lease was revoked. */
    public boolean mayHaveRevoked(Instant since, Instant now) {
        return !prompt(now) || (revokedAt != null && !revokedAt.isBefore(since));
    }

    /**
     * True unless the log shows that this KV v2 secret was not written.
     *
     * @param name its path without {@code data/}
     */
    public boolean mayHaveWritten(String name, Instant since, Instant now) {
        return !prompt(now)
                || !Times.max(written.getOrDefault(hash(name), Instant.MIN), written.getOrDefault(ANY, Instant.MIN))
                        .isBefore(since);
    }

    /** @param name a KV v2 secret's path without {@code data/} */
    public boolean namesAWriteOf(String name) {
        return written.containsKey(hash(name));
    }

    static String hash(String name) {
        return Integer.toHexString(name.hashCode());
    }

    private static @Nullable Instant later(@Nullable Instant one, @Nullable Instant other) {
        return one == null ? other : other == null ? one : Times.max(one, other);
    }
}
