package io.leasewatch.core.sweep;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Memory;
import io.leasewatch.core.state.Store;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** What the table held before anything was observed. Reading it first means that no look is older than a claim it judges. */
public record Recollection(Map<ServiceId, Store.Stored> services, List<Control> controls, Memory memory) {
    public static final Recollection NOTHING = new Recollection(Map.of(), List.of(), Memory.BLANK);

    public static Recollection read(Store store) {
        Map<ServiceId, Store.Stored> services = new TreeMap<>();
        store.services().forEach(stored -> services.put(stored.state().id(), stored));
        return new Recollection(services, store.controls(), store.memory());
    }

    public Store.Stored of(ServiceId id) {
        return Objects.requireNonNullElseGet(services.get(id), () -> Store.Stored.nothing(id));
    }
}
