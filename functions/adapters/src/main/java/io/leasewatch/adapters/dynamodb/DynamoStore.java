package io.leasewatch.adapters.dynamodb;

import io.leasewatch.adapters.Version;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.source.ChangeRecord;
import io.leasewatch.core.state.Bookmark;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.LeaseWatch;
import io.leasewatch.core.state.Notes;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.StackState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.state.Watch;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What sweeps keep. All services share one partition, so that one query reads them all for the price of their size. */
public final class DynamoStore implements Store {
    private static final String LOCK = "lock";
    private static final String SERVICE = "service";
    private static final String NOTES = "notes";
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
        List<String> unknown = new ArrayList<>();
        return new Contents(
                services(unknown::add),
                new DynamoControls(table).all(unknown::add),
                memory(unknown::add),
                unknown,
                bookmark(),
                new DynamoReplaceRequests(table).all(unknown::add));
    }

    /** One that can't be read counts as none: that costs only the place in the round. */
    private @Nullable Bookmark bookmark() {
        List<Item> items = table.query(BOOKMARK);
        try {
            return items.isEmpty() ? null : items.get(0).content(Bookmark.class);
        } catch (Unavailable e) {
            return null;
        }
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
        return services(unknown -> {});
    }

    private List<Stored> services(Consumer<String> unknown) {
        Map<String, Stored> services = new TreeMap<>();
        table.query(SERVICE).forEach(item -> services.put(item.sk(), stored(item, unknown)));
        for (Item item : table.query(NOTES)) {
            services.compute(
                    item.sk(),
                    (key, stored) -> withNotes(stored == null ? Stored.nothing(idOf(item)) : stored, item, unknown));
        }
        return List.copyOf(services.values());
    }

    private static Stored withNotes(Stored stored, Item notes, Consumer<String> unknown) {
        try {
            return new Stored(
                    stored.state().withNotes(notes.read(Notes.class, unknown).value()),
                    stored.revision(),
                    stored.problem());
        } catch (Unavailable e) {
            return new Stored(stored.state(), stored.revision(), e.why());
        }
    }

    private static ServiceId idOf(Item item) {
        String[] id = item.sk().split("/", 2);
        return new ServiceId(id[0], id[id.length - 1]);
    }

    private static Stored stored(Item item, Consumer<String> unknown) {
        try {
            return new Stored(UnknownWords.serviceState(item, unknown), item.text("rev"), null);
        } catch (Unavailable e) {
            return new Stored(ServiceState.empty(idOf(item)), item.text("rev"), e.why());
        }
    }

    /**
     * The notes are written second, and only if they have changed. If that fails, no call of a new claim is made, and the
     * next sweep works the notes out again.
     */
    @Override
    public Optional<Stored> save(Stored prior, ServiceState next) {
        ServiceState own = next.withNotes(Notes.NONE);
        boolean notesChanged = !next.notes().equals(prior.state().notes());
        Optional<Stored> saved = notesChanged && own.equals(prior.state().withNotes(Notes.NONE))
                ? Optional.of(prior)
                : saveOwnItem(prior, own);
        if (saved.isPresent() && notesChanged) {
            if (next.notes().equals(Notes.NONE)) {
                table.delete(Item.key(NOTES, next.id().toString()), Table.Guard.NONE);
            } else {
                table.put(Item.of(NOTES, next.id().toString(), next.notes()));
            }
        }
        return saved.map(stored -> new Stored(next, stored.revision(), null));
    }

    /** Each write has a revision of its own, so that the SDK's retry of one whose reply was lost still succeeds. */
    private Optional<Stored> saveOwnItem(Stored prior, ServiceState next) {
        String sk = next.id().toString();
        String before = Objects.requireNonNullElse(prior.revision(), "none");
        if (next.equals(ServiceState.empty(next.id()))) {
            Table.Guard guard =
                    Table.Guard.of("attribute_not_exists(pk) OR rev = :prior").with(":prior", before);
            return table.delete(Item.key(SERVICE, sk), guard)
                    ? Optional.of(Stored.nothing(next.id()))
                    : Optional.empty();
        }
        String revision = UUID.randomUUID().toString();
        Table.Guard guard = prior.revision() == null
                ? Table.Guard.of("attribute_not_exists(pk) OR rev = :next")
                : Table.Guard.of("rev = :prior OR rev = :next").with(":prior", before);
        return table.put(Item.of(SERVICE, sk, next).with("rev", revision), guard.with(":next", revision))
                ? Optional.of(new Stored(next, revision, null))
                : Optional.empty();
    }

    @Override
    public List<Control> controls() {
        return new DynamoControls(table).all();
    }

    @Override
    public StackState memory() {
        return memory(unknown -> {});
    }

    private StackState memory(Consumer<String> unknown) {
        return table.query(MEMORY).stream()
                .map(item -> UnknownWords.memory(item, unknown))
                .findFirst()
                .orElse(StackState.BLANK);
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
                .map(item -> item.content(ChangeRecord.class))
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
                .map(item -> item.content(Watch.class))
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
                .map(item -> item.content(LeaseWatch.class))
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
