package io.leasewatch.core.state;

import java.time.LocalDate;
import java.util.List;

/**
 * Stores events and daily summaries. Any method may throw {@link io.leasewatch.core.Unavailable}, and is safe to
 * repeat.
 */
public interface EventStore {
    /** Adds the event to the history. */
    void keep(Event event);

    /** Holds an event that could not be published, for a later sweep. */
    void defer(Event event);

    /** Returns some of the deferred events, oldest first. */
    List<Event> deferred();

    void published(Event deferred);

    /** Replaces that day's summary. */
    void keepDay(Day day);

    /** Returns the summaries from that date on, oldest first. */
    List<Day> days(LocalDate from);
}
