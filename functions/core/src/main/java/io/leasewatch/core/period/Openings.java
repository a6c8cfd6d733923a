package io.leasewatch.core.period;

import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.ServiceState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out when a finding opened if that event is too old to have been read. Otherwise the oldest findings would be left out. */
final class Openings {
    private Openings() {}

    /**
     * Returns the events, oldest first, with an opening for every finding.
     *
     * @param states as they are stored now
     */
    static List<Event> restored(List<Event> events, List<ServiceState> states) {
        Set<List<String>> seen = new HashSet<>();
        List<Event> all = new ArrayList<>();
        for (Event event : events) {
            Long seconds = event.staleSeconds();
            if (event.type() == Event.Type.FINDING_OPENED) {
                seen.add(key(event));
            } else if (event.type() == Event.Type.FINDING_CLOSED && seconds != null && seen.add(key(event))) {
                all.add(opening(
                        event.service(),
                        event.subject().secret(),
                        event.subject().reason(),
                        event.at().minusSeconds(seconds)));
            }
        }
        for (ServiceState state : states) {
            state.findings().stream()
                    .map(open -> opening(state.id(), open.secret(), open.reason(), open.since()))
                    .filter(opening -> !seen.contains(key(opening)))
                    .forEach(all::add);
        }
        all.addAll(events);
        all.sort(Comparator.comparing(Event::at));
        return all;
    }

    /** The same for the events that open and close one finding. */
    static List<String> key(Event event) {
        return List.of(
                String.valueOf(event.service()),
                String.valueOf(event.subject().secret()),
                String.valueOf(event.subject().reason()));
    }

    private static Event opening(
            @Nullable ServiceId service, @Nullable String secret, @Nullable Reason reason, Instant at) {
        var subject = Event.Subject.of(secret, reason, null, null, null);
        return new Event(Event.Type.FINDING_OPENED, at, "", service, subject, List.of(), null, "");
    }
}
