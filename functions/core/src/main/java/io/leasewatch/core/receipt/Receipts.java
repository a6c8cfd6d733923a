package io.leasewatch.core.receipt;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What is stored for each task. Any method may throw {@link io.leasewatch.core.Unavailable}. Safe across threads. */
public interface Receipts {
    /** Keeps the body unless one with the same or a higher sequence number is there. Returns whether it was new. */
    boolean file(Sender sender, long sequence, String body, Instant sentAt);

    /** Notes a message that could not be read, unless a good one was sent later. The last good receipt stays. */
    void reject(Sender sender, String problem, Instant sentAt);

    /** A sender that is left out has sent nothing. A read that is only partly served throws. */
    Map<Sender, ReceiptStatus> receiptStatuses(Collection<Sender> senders);

    /** The ids of all roles that have sent something under this task's name. */
    Set<String> rolesOf(String taskId);

    /** By task id, the last delivery of each secret. */
    Map<String, List<Delivery>> deliveries(Collection<String> taskIds);

    /** Stores one task's deliveries, each in place of the last one for its secret. */
    void deliver(String taskId, List<Delivery> deliveries);
}
