package io.leasewatch.core.sweep;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStore;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Store;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves events from a service's state to the history and the event bus. Each event arrives at least once. */
public final class EventOutbox {
    private final Store store;
    private final EventStore eventStore;
    private final @Nullable EventPublisher publisher;

    /** @param publisher absent on a command line, whose events wait in the table for the deployed sweep */
    public EventOutbox(Store store, EventStore eventStore, @Nullable EventPublisher publisher) {
        this.store = store;
        this.eventStore = eventStore;
        this.publisher = publisher;
    }

    /**
     * Sends the service's unsent events. A notice waits for the end of the next full sweep, which publishes them all together.
     *
     * @throws Unavailable if an event was not stored, or was not published and now waits for a later sweep
     */
    void flush(Store.Stored stored) {
        ServiceState state = stored.state();
        List<Event> events = state.unsent();
        if (events.isEmpty()) {
            return;
        }
        events.forEach(eventStore::keep);
        List<Event> prompt = events.stream()
                .filter(event -> event.type() != Event.Type.NOTICE)
                .toList();
        List<Event> refused = publisher == null || prompt.isEmpty() ? prompt : publisher.publish(prompt);
        events.stream()
                .filter(event -> refused.contains(event) || !prompt.contains(event))
                .forEach(eventStore::defer);
        var unused = store.save(stored, state.withUnsent(List.of()));
        requireDelivered(refused);
    }

    void retryDeferred() {
        List<Event> deferred = publisher == null ? List.of() : eventStore.deferred();
        if (publisher != null && !deferred.isEmpty()) {
            List<Event> refused = publisher.publish(deferred);
            deferred.stream().filter(event -> !refused.contains(event)).forEach(eventStore::published);
            requireDelivered(refused);
        }
    }

    private void requireDelivered(List<Event> refused) {
        if (publisher != null && !refused.isEmpty()) {
            throw new Unavailable("EventBridge did not take " + refused.size()
                    + " of the events, so each sweep tries again; check EventBusName, and the right events:PutEvents");
        }
    }
}
