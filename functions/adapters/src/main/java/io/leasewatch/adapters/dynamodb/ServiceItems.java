package io.leasewatch.adapters.dynamodb;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Store.Stored;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One item for each service. All share one partition, so that one query reads them for the price of their size.
 *
 * <p>Format 1 kept a part of the state in a {@code notes} item. The service's next write stores both parts as format 2, and then deletes
 * the notes. Notes beside an item of format 2 are ignored, so a migration that is cut off loses nothing and repeats nothing.
 */
record ServiceItems(Table table) {
    private static final int FORMAT = 2;
    private static final String SERVICE = "service";
    private static final String NOTES = "notes";

    /** Ends the revision of a service whose {@code notes} item has yet to be deleted. */
    private static final String WITH_NOTES = "+notes";

    /** The notes are read first. A migration between the two reads then shows as an item of format 2. */
    List<Stored> all() {
        Map<String, Item> notes = new TreeMap<>();
        table.query(NOTES).forEach(item -> notes.put(item.sk(), item));
        Map<String, Stored> services = new TreeMap<>();
        table.query(SERVICE).forEach(item -> services.put(item.sk(), read(item.sk(), item, notes.remove(item.sk()))));
        notes.forEach((name, item) -> services.put(name, read(name, null, item)));
        return List.copyOf(services.values());
    }

    private static Stored read(String name, @Nullable Item service, @Nullable Item notes) {
        String[] parts = name.split("/", 2);
        var id = new ServiceId(parts[0], parts[parts.length - 1]);
        String revision = (service == null ? "" : Objects.requireNonNullElse(service.text("rev"), ""))
                + (notes == null ? "" : WITH_NOTES);
        try {
            ServiceState state = service != null && service.number("v") >= FORMAT
                    ? service.content(ServiceState.class, FORMAT)
                    : Format1Services.read(id, service, notes);
            if (!state.id().equals(id)) {
                throw Objects.requireNonNull(service).damaged();
            }
            return new Stored(state, revision, null);
        } catch (Unavailable e) {
            return new Stored(ServiceState.empty(id), revision, e.why());
        }
    }

    Optional<Stored> save(Stored prior, ServiceState next) {
        String sk = next.id().toString();
        String revision = Objects.requireNonNullElse(prior.revision(), "");
        boolean empty = next.equals(ServiceState.empty(next.id()));
        boolean hasNotes = revision.endsWith(WITH_NOTES);
        if (hasNotes || !empty) {
            // Each write has a revision of its own, so that the SDK's retry of one whose reply was lost still succeeds.
            String before = revision.replace(WITH_NOTES, "");
            revision = UUID.randomUUID().toString();
            Table.Guard guard = before.isEmpty()
                    ? Table.Guard.of("attribute_not_exists(rev) OR rev = :next")
                    : Table.Guard.of("rev = :prior OR rev = :next").with(":prior", before);
            Item item = Item.of(SERVICE, sk, next).with("v", FORMAT).with("rev", revision);
            if (!table.put(item, guard.with(":next", revision).upTo(FORMAT))) {
                return Optional.empty();
            }
        }
        if (hasNotes && !deleteNotes(sk)) {
            // The item must outlast the notes, even if it is empty, or they would be read again.
            return Optional.of(new Stored(next, revision + WITH_NOTES, null));
        }
        if (!empty) {
            return Optional.of(new Stored(next, revision, null));
        }
        Table.Guard guard = Table.Guard.of("attribute_not_exists(rev) OR rev = :prior")
                .with(":prior", revision.isEmpty() ? "none" : revision);
        return table.delete(Item.key(SERVICE, sk), guard.upTo(FORMAT))
                ? Optional.of(Stored.nothing(next.id()))
                : Optional.empty();
    }

    private boolean deleteNotes(String sk) {
        try {
            return table.delete(Item.key(NOTES, sk), Table.Guard.NONE);
        } catch (Unavailable e) {
            return false;
        }
    }
}
