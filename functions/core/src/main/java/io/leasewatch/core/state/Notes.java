package io.leasewatch.core.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a service's state that the first release does not know. It is stored in an item of its own, so that a
 * sweep by that release neither fails on it nor erases it.
 *
 * @param trials by source, how each of {@link Learned#trials} is going. A failed one stays after its trial is dropped
 * @param roll absent unless the service has a trial
 * @param restarts when each round of restarts of the last hour began
 * @param place present while the service waits for other services' restarts
 * @param risk present while one of its tasks is at risk, or will be if nothing changes
 * @param alert present from its {@code at-risk} event until its {@code at-risk-ended}
 * @param unsent the {@code at-risk} and {@code at-risk-ended} events that have not yet reached both the history and the
 *     bus
 */
public record Notes(
        Map<String, TrialNote> trials,
        @Nullable Roll roll,
        List<Instant> restarts,
        @Nullable Place place,
        @Nullable Risk risk,
        @Nullable Alert alert,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Event> unsent) {
    public static final Notes NONE = new Notes(Map.of(), null, List.of(), null, null, null, List.of());

    /** Beyond this number the oldest events are dropped. The newest one gives the service's current state. */
    private static final int MOST_UNSENT = 6;

    public Notes {
        unsent = Objects.requireNonNullElse(unsent, List.of());
    }

    /**
     * Some of the tasks that hold a change, as the last look saw them, so that the next look can tell which have stopped.
     *
     * @param losses one entry for each task that stopped within the last half hour, at the time of the look that missed it
     */
    public record Roll(List<String> taskIds, @Nullable String deployment, int desired, List<Instant> losses) {}

    /** The service's place in a queue. The nearest deadline goes first. */
    public record Place(@Nullable Instant deadline) {}

    /**
     * The risk that the last look found. It stays until another look shows that it has changed.
     *
     * @param from when the tasks are at risk
     * @param findings the keys of some of the findings that put them at risk
     * @param notIssued whether a remedy was approved and then did not go out
     * @param cause absent if an earlier build stored the risk
     */
    public record Risk(
            int tasks,
            Instant from,
            Set<String> findings,
            boolean notIssued,
            @Nullable Cause cause) {}

    /**
     * What the {@code at-risk} event will say. It is stored, because the risk may begin while no sweep can see the
     * service.
     */
    public record Cause(Event.Subject subject, List<String> tasks, String detail) {}

    /**
     * An open alert.
     *
     * @param subject the subject of its {@code at-risk} event, with the secrets that came to be at risk since
     */
    public record Alert(Instant since, Event.Subject subject) {}

    public Notes withTrials(Map<String, TrialNote> updated, @Nullable Roll seen) {
        return new Notes(updated, seen, restarts, place, risk, alert, unsent);
    }

    public Notes withRestarts(List<Instant> updated) {
        return new Notes(trials, roll, updated, place, risk, alert, unsent);
    }

    public Notes withAlert(Alert updated) {
        return new Notes(trials, roll, restarts, place, risk, updated, unsent);
    }

    public Notes withPlace(@Nullable Place updated) {
        return new Notes(trials, roll, restarts, updated, risk, alert, unsent);
    }

    public Notes withRisk(@Nullable Risk updated) {
        return new Notes(trials, roll, restarts, place, updated, alert, unsent);
    }

    public Notes withAlert(@Nullable Alert updated, List<Event> waiting) {
        return new Notes(trials, roll, restarts, place, risk, updated, waiting);
    }

    /** Opens or ends the alert, and adds the event that says so. */
    public Notes withEvent(@Nullable Alert updated, Event event) {
        return withAlert(
                updated,
                Stream.concat(unsent.stream().skip(Math.max(0, unsent.size() + 1 - MOST_UNSENT)), Stream.of(event))
                        .toList());
    }
}
