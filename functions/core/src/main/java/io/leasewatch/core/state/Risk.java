package io.leasewatch.core.state;

import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.fleet.ServiceId;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Why a service needs a person, or soon will. It stays until another look shows that it has changed.
 *
 * @param from when the tasks are at risk
 * @param findings some of the findings that put them at risk
 * @param notIssued whether a remedy was approved and then did not go out
 * @param haltedBy the service whose failure holds this one back, if any
 */
public record Risk(
        int tasks,
        Instant from,
        Set<FindingKey> findings,
        boolean notIssued,
        Cause cause,
        @Nullable ServiceId haltedBy) {
    /** What the {@code at-risk} event will say. It is stored, because the risk may begin while no sweep can see the service. */
    public record Cause(Event.Subject subject, List<String> tasks, String detail) {}
}
