package io.leasewatch.core.vaultlog;

import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What Vault's audit log has shown, from files or from the table. */
public interface VaultLog {
    /**
     * May throw {@link io.leasewatch.core.Unavailable}.
     *
     * @param paths the KV v2 paths whose history is wanted, besides those that the log shows these tasks to have read
     */
    Excerpt about(Collection<TaskKey> tasks, Collection<String> paths);

    /** A log whose entries go on arriving, as they do at a stack. */
    interface Arriving extends VaultLog {
        /** May throw {@link io.leasewatch.core.Unavailable}. */
        LogActivity activity();
    }

    /**
     * The part of the log that concerns some tasks.
     *
     * @param begins absent if no entry has been seen
     * @param ends the time of the newest entry, if that is known
     * @param arriving whether more entries are on their way, as they are to a stack
     * @param secrets by path
     * @param unreadable the tasks whose stored entries are damaged, or too many to store
     */
    record Excerpt(
            @Nullable Instant begins,
            @Nullable Instant ends,
            boolean arriving,
            Map<TaskKey, TaskLog> tasks,
            Map<String, KvHistory> secrets,
            Set<TaskKey> unreadable) {}
}
