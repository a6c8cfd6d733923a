package io.leasewatch.core.vaultlog;

import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Notes the entries that changed a KV secret or may have ended a lease. A call that failed may have done so too. */
final class LoggedChanges {
    private static final Set<String> READS = Set.of("read", "list");

    /** Revocations of every kind, a mount or namespace that is removed or moved, and a restored snapshot. */
    private static final Pattern ENDS_LEASES =
            Pattern.compile("(^|/)(revoke[a-z-]*(/|$)|sys/(mounts/|auth/|namespaces/|remount|storage/raft/snapshot))");

    private static final Pattern KV_ENDPOINT = Pattern.compile("/(data|metadata|delete|undelete|destroy)(?=/)");

    private final Set<String> written = new HashSet<>();
    private boolean revoked;

    /** @param path without its namespace */
    void add(Entry entry, String path) {
        if (READS.contains(entry.operation)) {
            return;
        }
        if (!Responses.isKv(entry)) {
            revoked |= ENDS_LEASES.matcher(path).find();
        } else if (written.size() <= LogActivity.MOST_NAMED) {
            // The mount's own path may have such a word too, so each place where it stands gives a name.
            KV_ENDPOINT
                    .matcher(path)
                    .results()
                    .forEach(word -> written.add(
                            LogActivity.hash(path.substring(0, word.start()) + path.substring(word.end()))));
        }
    }

    /** A Vault whose clock is ahead must not make the log look prompt for longer. */
    LogActivity activity(@Nullable Instant newest, Instant arrived) {
        Map<String, Instant> times = new TreeMap<>();
        (written.size() > LogActivity.MOST_NAMED ? Set.of(LogActivity.ANY) : written)
                .forEach(name -> times.put(name, arrived));
        return new LogActivity(newest == null ? null : Times.min(newest, arrived), revoked ? arrived : null, times);
    }
}
