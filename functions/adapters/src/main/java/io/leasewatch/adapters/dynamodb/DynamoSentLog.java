package io.leasewatch.adapters.dynamodb;

import io.leasewatch.adapters.notify.SentLog;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;

/** A partition for each service that has been at risk, with an item for each destination. */
public final class DynamoSentLog implements SentLog {
    private static final String PARTITION = "notified#";
    private static final String LOCK = "lock";

    /** Longer than an event can wait in the dead-letter queue. */
    private static final Duration KEPT = Duration.ofDays(30);

    private final Table table;

    record Sent(Instant eventAt) {}

    public DynamoSentLog(Table table) {
        this.table = table;
    }

    @Override
    public boolean lock(String service, String holder, Instant now, Instant until) {
        return table.put(
                Item.key(PARTITION + service, LOCK)
                        .with("v", Item.FORMAT)
                        .with("holder", holder)
                        .with("heldUntil", until.toEpochMilli())
                        .expiring(until),
                Table.Guard.of("attribute_not_exists(pk) OR heldUntil <= :now OR holder = :me")
                        .with(":now", now.toEpochMilli())
                        .with(":me", holder));
    }

    @Override
    public void unlock(String service, String holder) {
        table.delete(
                Item.key(PARTITION + service, LOCK),
                Table.Guard.of("holder = :me").with(":me", holder));
    }

    @Override
    public Map<String, Instant> sent(String service) {
        return table.query(PARTITION + service).stream()
                .filter(item -> !item.sk().equals(LOCK))
                .flatMap(item -> table.readable(item, Sent.class).map(sent -> Map.entry(item.sk(), sent.eventAt())))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public void note(String service, String destination, Instant eventAt) {
        table.put(Item.of(PARTITION + service, destination, new Sent(eventAt)).expiring(eventAt.plus(KEPT)));
    }
}
