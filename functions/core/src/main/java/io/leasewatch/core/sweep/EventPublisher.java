package io.leasewatch.core.sweep;

import io.leasewatch.core.state.Event;
import java.util.List;

/** Publishes events to the event bus. */
public interface EventPublisher {
    /** Returns the events that were not accepted, or may not have been. It does not throw. */
    List<Event> publish(List<Event> events);
}
