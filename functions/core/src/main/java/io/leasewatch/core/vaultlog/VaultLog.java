package io.leasewatch.core.vaultlog;

import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What Vault's audit log has shown, from files or from the table. */
public interface VaultLog {
    /** May throw {@link io.leasewatch.core.Unavailable}. */
    Excerpt about(Collection<TaskKey> tasks);

    /** A log whose entries go on arriving, as they do at a stack. */
    interface Arriving extends VaultLog {
        /** May throw {@link io.leasewatch.core.Unavailable}. */
        LogActivity activity();
    }

    /**
     * The part of the log that concerns some tasks.
     *
     * @param begins absent if no entry has been seen
     * @param ends absent if entries are still arriving
     * @param secrets by path
     * @param unreadable the tasks whose stored entries are damaged, or too many to store
     */
    record Excerpt(
            @Nullable Instant begins,
            @Nullable Instant ends,
            Map<TaskKey, TaskLog> tasks,
            Map<String, KvHistory> secrets,
            Set<TaskKey> unreadable) {}
}
