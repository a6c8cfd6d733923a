package io.leasewatch.core.state;

import java.util.List;

/** Where events are kept. Any method may throw {@link io.leasewatch.core.Unavailable}. Each may be repeated safely. */
public interface Journal {
    /** Adds to the history. */
    void keep(Event event);

    /** Holds an event that could not be published, for a later sweep. */
    void defer(Event event);

    /** Some of the deferred events, oldest first. */
    List<Event> deferred();

    void published(Event deferred);
}
