package io.leasewatch.adapters.dynamodb;

import io.leasewatch.adapters.Version;
import io.leasewatch.core.source.ChangeRecord;
import io.leasewatch.core.state.Bookmark;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.LeaseWatch;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.StackState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.state.Watch;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What sweeps keep. A damaged item is left out and named. One that sweeps can work out again is then written anew. */
public final class DynamoStore implements Store {
    private static final String LOCK = "lock";

    private static final String MEMORY = "memory";
    private static final String BOOKMARK = "bookmark";
    private static final String SIGHTING = "sighting";
    private static final String WATCH = "watch";
    private static final String LEASE_WATCH = "lease-watch";
    /** DynamoDB allows a sort key 1,024 bytes. */
    private static final int LONGEST_NAME = 250;

    private final Table table;

    public DynamoStore(Table table) {
        this.table = table;
    }

    @Override
    public boolean lock(String owner, Instant now, Instant until) {
        return table.put(
                Item.key(LOCK, Item.ONLY)
                        .with("v", Item.FORMAT)
                        .with("holder", owner)
                        .with("heldUntil", until.toEpochMilli()),
                Table.Guard.of("attribute_not_exists(pk) OR heldUntil <= :now OR holder = :me")
                        .with(":now", now.toEpochMilli())
                        .with(":me", owner));
    }

    @Override
    public void unlock(String owner) {
        table.delete(Item.key(LOCK, Item.ONLY), Table.Guard.of("holder = :me").with(":me", owner));
    }

    @Override
    public Contents contents() {
        return new Contents(services(), controls(), memory(), bookmark(), new DynamoReplaceRequests(table).all());
    }

    @Override
    public List<String> takeDamaged() {
        return table.takeDamaged();
    }

    private @Nullable Bookmark bookmark() {
        return table.query(BOOKMARK).stream()
                .flatMap(item -> table.readable(item, Bookmark.class))
                .findFirst()
                .orElse(null);
    }

    @Override
    public void mark(@Nullable Bookmark bookmark) {
        if (bookmark == null) {
            table.delete(Item.key(BOOKMARK, Item.ONLY), Table.Guard.NONE);
        } else {
            table.put(Item.of(BOOKMARK, Item.ONLY, bookmark));
        }
    }

    @Override
    public List<Stored> services() {
        return new ServiceItems(table).all();
    }

    @Override
    public Optional<Stored> save(Stored prior, ServiceState next) {
        return new ServiceItems(table).save(prior, next);
    }

    @Override
    public List<Control> controls() {
        return new DynamoControls(table).all();
    }

    @Override
    public StackState memory() {
        for (Item item : table.query(MEMORY)) {
            StackState read = table.readable(item, StackState.class).findFirst().orElse(null);
            // Each of its parts may be absent, but no sweep stores one with none.
            if (StackState.BLANK.equals(read)) {
                table.skipped(item.damaged().why());
            } else if (read != null) {
                return read;
            }
        }
        return StackState.BLANK;
    }

    @Override
    public void remember(StackState memory) {
        table.put(Item.of(MEMORY, Item.ONLY, memory).with("release", Version.CURRENT));
    }

    /** The version of leasewatch that swept last. 0.1.0 did not note it. */
    public Optional<String> release() {
        return table.query(MEMORY).stream()
                .findFirst()
                .map(item -> Objects.requireNonNullElse(item.text("release"), "0.1.0"));
    }

    @Override
    public Map<String, ChangeRecord> changeRecords() {
        return table.query(SIGHTING).stream()
                .flatMap(item -> table.readable(item, ChangeRecord.class))
                .collect(Collectors.toMap(changeRecord -> changeRecord.current().name(), changeRecord -> changeRecord));
    }

    @Override
    public void keepChangeRecord(ChangeRecord changeRecord) {
        table.put(Item.of(SIGHTING, sortKey(changeRecord.current().name()), changeRecord));
    }

    @Override
    public void forget(ChangeRecord changeRecord) {
        table.delete(Item.key(SIGHTING, sortKey(changeRecord.current().name())), Table.Guard.NONE);
    }

    /** Eventually consistent, at half the price: the pulse reads it all day, and a stale list costs only a wake-up. */
    @Override
    public List<Watch> watches() {
        return table.query(WATCH, null, Long.MAX_VALUE, false).stream()
                .flatMap(item -> table.readable(item, Watch.class))
                .toList();
    }

    @Override
    public void watch(Watch watch) {
        table.put(Item.of(WATCH, sortKey(watch.seen().source()), watch));
    }

    @Override
    public void unwatch(Watch watch) {
        table.delete(Item.key(WATCH, sortKey(watch.seen().source())), Table.Guard.NONE);
    }

    /** Eventually consistent, like {@link #watches}. */
    @Override
    public List<LeaseWatch> leaseWatches() {
        return table.query(LEASE_WATCH, null, Long.MAX_VALUE, false).stream()
                .flatMap(item -> table.readable(item, LeaseWatch.class))
                .toList();
    }

    @Override
    public void watchLeases(LeaseWatch watch) {
        if (watch.leases().isEmpty()) {
            table.delete(Item.key(LEASE_WATCH, watch.service().toString()), Table.Guard.NONE);
        } else {
            table.put(Item.of(LEASE_WATCH, watch.service().toString(), watch));
        }
    }

    private static String sortKey(String name) {
        return name.length() <= LONGEST_NAME
                ? name
                : UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)).toString();
    }
}
