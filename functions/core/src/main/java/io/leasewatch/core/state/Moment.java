package io.leasewatch.core.state;

import io.leasewatch.core.fleet.ServiceId;
import java.time.Instant;
import java.util.List;

/** Who is looking, and when. */
public record Moment(Instant now, String by) {
    public Event event(Event.Type type, ServiceId service, Event.Subject subject, List<String> tasks, String detail) {
        return new Event(type, now, by, service, subject, tasks, null, detail);
    }
}
