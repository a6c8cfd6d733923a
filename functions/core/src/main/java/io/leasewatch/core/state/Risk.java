package io.leasewatch.core.state;

import io.leasewatch.core.finding.FindingKey;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * Why a service needs a person, or soon will. It stays until another look shows that it has changed.
 *
 * @param from when the tasks are at risk
 * @param findings some of the findings that put them at risk
 * @param notIssued whether a remedy was approved and then did not go out
 */
public record Risk(int tasks, Instant from, Set<FindingKey> findings, boolean notIssued, Cause cause) {
    /** What the {@code at-risk} event will say. It is stored, because the risk may begin while no sweep can see the service. */
    public record Cause(Event.Subject subject, List<String> tasks, String detail) {}
}
