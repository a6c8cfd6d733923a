package io.leasewatch.core.state;

import io.leasewatch.core.fleet.ServiceId;
import java.time.Instant;
import java.util.List;

/** The time and the author of the events that one step creates. The author is a function or an operator. */
public record EventStamp(Instant now, String by) {
    /** Keeps an event small enough that a backlog of them fits in a service's item. */
    private static final int LONGEST_DETAIL = 1000;

    public Event event(Event.Type type, ServiceId service, Event.Subject subject, List<String> tasks, String detail) {
        String shortened = detail.length() > LONGEST_DETAIL ? detail.substring(0, LONGEST_DETAIL) + "..." : detail;
        return new Event(type, now, by, service, subject, tasks, null, shortened);
    }
}
