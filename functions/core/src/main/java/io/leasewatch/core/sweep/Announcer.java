package io.leasewatch.core.sweep;

import io.leasewatch.core.state.Event;
import java.util.List;

/** Tells the world. */
public interface Announcer {
    /** Returns those that were not accepted, or may not have been. It does not throw. */
    List<Event> publish(List<Event> events);
}
