package io.leasewatch.adapters.dynamodb;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.leak.Issued;
import io.leasewatch.core.text.Json;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * What the holders had when an operator asked for them to be replaced. ECS forgets a task an hour after it stops, and
 * without this its leases could not be told from those of a task that runs elsewhere.
 */
public final class DynamoIssued {
    private static final String PARTITION = "replace#issued";
    /** An entry has up to 1.2 KB, with the longest names, and an item 400 KB. */
    private static final int IN_AN_ITEM = 250;

    private record Part(List<Issued> issued) {}

    private final Table table;

    public DynamoIssued(Table table) {
        this.table = table;
    }

    public void add(List<Issued> issued, Instant until) {
        for (int from = 0; from < issued.size(); from += IN_AN_ITEM) {
            var part = new Part(issued.subList(from, Math.min(issued.size(), from + IN_AN_ITEM)));
            // The same list again replaces itself.
            String name = UUID.nameUUIDFromBytes(Json.write(part).getBytes(StandardCharsets.UTF_8))
                    .toString();
            table.put(Item.of(PARTITION, name, part).expiring(until));
        }
    }

    /** A damaged item is left out, so its leases count as unaccounted for. */
    public List<Issued> all() {
        List<Issued> all = new ArrayList<>();
        for (Item item : table.query(PARTITION)) {
            try {
                all.addAll(item.content(Part.class).issued());
            } catch (Unavailable e) {
                // The proof names those leases.
            }
        }
        return all;
    }
}
