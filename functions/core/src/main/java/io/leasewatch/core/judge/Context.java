package io.leasewatch.core.judge;

import io.leasewatch.core.source.Answers;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * What the tasks of one service are judged against.
 *
 * @param grants by the path that issues them, the seconds that this service's leases are granted below their ceiling
 * @param lead what the service needs to be restarted in time; it counts where it exceeds a secret's own lead time
 */
record Context(Answers answers, Map<String, Long> grants, Duration lead, Instant now) {}
