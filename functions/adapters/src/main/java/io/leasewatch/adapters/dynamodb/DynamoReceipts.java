package io.leasewatch.adapters.dynamodb;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Receipts;
import io.leasewatch.core.receipt.Sender;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Receipts, kept as they were sent so that one parser reads every hook's, and the deliveries that stand for loads. */
public final class DynamoReceipts implements Receipts {
    private static final String RECEIPT = "receipt#";
    private static final String DELIVERY = "delivery#";
    private static final Pattern SEQUENCE = Pattern.compile("^\\{\"v\":1,\"seq\":\\d+,");
    /** Longer than Vault's default max_ttl, since the last leases of a reporter that has stopped are still judged. */
    private static final Duration RECEIPT_LIFE = Duration.ofDays(45);
    /** A task that outlives this gets one spare signal. */
    private static final Duration DELIVERY_LIFE = Duration.ofDays(400);

    private record Deliveries(List<Delivery> deliveries) {}

    private final Table table;
    private final Clock clock;
    private final ReceiptChanges changes;
    private final ReceiptCache cache;

    /** Keep one: it holds the receipts that it has read. */
    public DynamoReceipts(Table table, Clock clock) {
        this.table = table;
        this.clock = clock;
        this.changes = new ReceiptChanges(table);
        this.cache = new ReceiptCache(changes);
    }

    /** Most receipts are heartbeats that repeat the last one, and those take one write. */
    @Override
    public boolean file(Sender sender, long sequence, String body, Instant sentAt) {
        if (write("seq < :seq AND digest = :digest", sender, sequence, body, sentAt)) {
            return true;
        }
        changes.note(sender.taskId(), clock.instant());
        return write("attribute_not_exists(seq) OR seq < :seq", sender, sequence, body, sentAt);
    }

    private boolean write(String condition, Sender sender, long sequence, String body, Instant sentAt) {
        return table.update(
                key(sender),
                "SET v = :format, seq = :seq, receipt = :body, digest = :digest, sentAt = :at, expiresAt = :expires",
                stamped(condition, sentAt)
                        .with(":seq", sequence)
                        .with(":body", body)
                        .with(":digest", digest(body)));
    }

    /** Equal for receipts that differ only in their sequence number, where the hook puts it. */
    private static String digest(String body) {
        String content = SEQUENCE.matcher(body).replaceFirst("");
        return UUID.nameUUIDFromBytes(content.getBytes(StandardCharsets.UTF_8)).toString();
    }

    @Override
    public void reject(Sender sender, String problem, Instant sentAt) {
        changes.note(sender.taskId(), clock.instant());
        table.update(
                key(sender),
                "SET v = :format, problem = :problem, problemAt = :at, expiresAt = :expires",
                stamped("attribute_not_exists(problemAt) OR problemAt < :at", sentAt)
                        .with(":problem", problem));
    }

    private static Table.Guard stamped(String condition, Instant sentAt) {
        return Table.Guard.of(condition)
                .with(":at", sentAt.toEpochMilli())
                .with(":expires", sentAt.plus(RECEIPT_LIFE).getEpochSecond());
    }

    /** Eventually consistent, at half the price: a receipt has spent longer than that in the queue. */
    @Override
    public Map<Sender, ReceiptStatus> receiptStatuses(Collection<Sender> senders) {
        Instant now = clock.instant();
        Map<Sender, ReceiptStatus> receiptStatuses = new HashMap<>(cache.unchanged(senders, now));
        List<Item> keys = senders.stream()
                .filter(sender -> !receiptStatuses.containsKey(sender))
                .map(DynamoReceipts::key)
                .toList();
        for (Item item : table.get(keys, false)) {
            var sender = new Sender(item.sk(), item.pk().substring(RECEIPT.length()));
            ReceiptStatus receiptStatus = receiptStatus(item);
            receiptStatuses.put(sender, receiptStatus);
            // A receipt that was stored without its digest came with no note of a change, so it can't be cached.
            if (digest(String.valueOf(item.text("receipt"))).equals(item.text("digest"))) {
                cache.keep(sender, receiptStatus, now);
            }
        }
        return receiptStatuses;
    }

    private static ReceiptStatus receiptStatus(Item item) {
        try {
            item.checkFormat(Item.FORMAT);
        } catch (Unavailable e) {
            return new ReceiptStatus.Unread(e.why());
        }
        long sentAt = item.number("sentAt");
        return ReceiptStatus.of(
                item.text("receipt"),
                Instant.ofEpochMilli(sentAt),
                item.number("problemAt") > sentAt ? item.text("problem") : null);
    }

    @Override
    public Set<String> rolesOf(String taskId) {
        return table.query(RECEIPT + taskId).stream().map(Item::sk).collect(Collectors.toSet());
    }

    @Override
    public Map<String, List<Delivery>> deliveries(Collection<String> taskIds) {
        return table
                .get(
                        taskIds.stream()
                                .map(id -> Item.key(DELIVERY + id, Item.ONLY))
                                .toList(),
                        true)
                .stream()
                .collect(Collectors.toMap(
                        item -> item.pk().substring(DELIVERY.length()),
                        item -> table.readable(item, Deliveries.class)
                                .flatMap(all -> all.deliveries().stream())
                                .toList()));
    }

    /** Only the lock's holder delivers, so nothing writes between this read and this write. */
    @Override
    public void deliver(String taskId, List<Delivery> deliveries) {
        Stream<Delivery> others = deliveries(List.of(taskId)).getOrDefault(taskId, List.of()).stream()
                .filter(old -> deliveries.stream().noneMatch(next -> next.sameSecret(old.container(), old.secret())));
        var all = new Deliveries(Stream.concat(deliveries.stream(), others).toList());
        table.put(Item.of(DELIVERY + taskId, Item.ONLY, all)
                .expiring(deliveries.get(0).at().plus(DELIVERY_LIFE)));
    }

    private static Item key(Sender sender) {
        return Item.key(RECEIPT + sender.taskId(), sender.roleId());
    }
}
