package io.leasewatch.core.wake;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.UserError;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptParser;
import io.leasewatch.core.receipt.Receipts;
import io.leasewatch.core.receipt.Sender;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Stores the receipts that tasks send. A bad message affects only its sender, and never holds up the others. */
public final class ReceiptReceiver {
    private final Receipts receipts;
    private final WakeLimit limit = new WakeLimit();

    public ReceiptReceiver(Receipts receipts) {
        this.receipts = receipts;
    }

    /** A message as the queue gives it. The queue sets the sender and the time; only the body is the task's. */
    public record Message(String id, String senderId, Instant sentAt, String body) {
        @Override
        public String toString() {
            return id;
        }
    }

    /**
     * @param retry the ids of messages that could not be stored
     * @param notes what was wrong, safe to log
     * @param drifted by cluster, the tasks whose new receipts show drift
     */
    public record Taken(List<String> retry, List<String> notes, Map<String, Set<String>> drifted) {}

    public Taken take(List<Message> messages) {
        var taken = new Taken(new ArrayList<>(), new ArrayList<>(), new TreeMap<>());
        for (Message message : messages) {
            Optional<Sender> sender = Sender.parse(message.senderId());
            try {
                if (sender.isPresent()) {
                    take(message, sender.get(), taken);
                } else {
                    taken.notes().add("dropped a message that was not sent by a role");
                }
            } catch (Unavailable e) {
                taken.retry().add(message.id());
                taken.notes().add(e.why());
            }
        }
        return taken;
    }

    private void take(Message message, Sender sender, Taken taken) {
        Receipt receipt;
        try {
            receipt = ReceiptParser.parse(message.body());
        } catch (UserError e) {
            receipts.reject(sender, String.valueOf(e.getMessage()), message.sentAt());
            taken.notes().add("the receipt of task " + sender.taskId() + " " + e.getMessage());
            return;
        }
        if (receipts.file(sender, receipt.sequence(), message.body(), message.sentAt())
                && receipt.showsDrift()
                && receipt.cluster() != null
                && limit.allows(sender.taskId(), message.sentAt())) {
            taken.drifted()
                    .computeIfAbsent(receipt.cluster(), unused -> new TreeSet<>())
                    .add(sender.taskId());
        }
    }
}
