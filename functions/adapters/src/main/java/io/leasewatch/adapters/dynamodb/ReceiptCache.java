package io.leasewatch.adapters.dynamodb;

import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Sender;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The receipts that a warm function has read. One is used only after {@link ReceiptChanges} has shown that it is still
 * what the table holds. Only its time can be behind, since a heartbeat that repeats a receipt is no change.
 */
final class ReceiptCache {
    /** Bounds what a write that bypassed the notes, such as a restore of the table, can hide. */
    private static final Duration READ_AGAIN_AFTER = Duration.ofMinutes(30);

    /** A reporter counts as stopped after two heartbeats. Well before that, its time must come from the table. */
    private static final int HEARTBEAT_PERCENT = 150;

    private record Entry(ReceiptStatus.Filed receiptStatus, Instant checkedAt, Instant until) {}

    private final ReceiptChanges changes;
    private final Map<Sender, Entry> entries = new ConcurrentHashMap<>();
    private volatile Instant nextCleaning = Instant.MIN;

    ReceiptCache(ReceiptChanges changes) {
        this.changes = changes;
    }

    /** The receipts of those senders that need no read. The others are forgotten. */
    Map<Sender, ReceiptStatus> unchanged(Collection<Sender> senders, Instant now) {
        clean(now);
        Map<Sender, Entry> known = new HashMap<>();
        for (Sender sender : senders) {
            Entry entry = entries.remove(sender);
            if (entry != null && now.isBefore(entry.until())) {
                known.put(sender, entry);
            }
        }
        Map<Sender, ReceiptStatus> unchanged = new HashMap<>();
        Instant oldest = Times.earliest(known.values(), Entry::checkedAt);
        if (oldest != null) {
            changes.since(oldest)
                    .ifPresent(changed -> known.forEach((sender, entry) -> {
                        if (!changed.contains(sender.taskId())) {
                            entries.put(sender, new Entry(entry.receiptStatus(), now, entry.until()));
                            unchanged.put(sender, entry.receiptStatus());
                        }
                    }));
        }
        return unchanged;
    }

    /** @param readAt when the read began */
    void keep(Sender sender, ReceiptStatus receiptStatus, Instant readAt) {
        // A heartbeat ends a problem, and is not noted as a change.
        if (receiptStatus instanceof ReceiptStatus.Filed filed && filed.problem() == null) {
            Duration beats =
                    filed.receipt().heartbeat().multipliedBy(HEARTBEAT_PERCENT).dividedBy(100);
            Instant until =
                    Times.min(readAt.plus(READ_AGAIN_AFTER), filed.sentAt().plus(beats));
            entries.put(sender, new Entry(filed, readAt, until));
        }
    }

    /** Drops the receipts of tasks that have ended. */
    private void clean(Instant now) {
        if (now.isAfter(nextCleaning)) {
            nextCleaning = now.plus(Duration.ofMinutes(1));
            entries.values().removeIf(entry -> !now.isBefore(entry.until()));
        }
    }
}
