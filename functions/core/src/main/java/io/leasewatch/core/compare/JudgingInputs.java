package io.leasewatch.core.compare;

import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.source.Answers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What the tasks of one service are judged against.
 *
 * @param grants for each path that issues leases, the TTL in seconds that a renewal usually gives this service
 * @param lead how long the service needs for a restart; it is used where it is longer than a secret's own lead time
 * @param replacements the requests that are in force
 */
public record JudgingInputs(
        Answers answers, Map<String, Long> grants, Duration lead, List<Replacement> replacements, Instant now) {
    /** The same, with what this scan shows of the service. */
    public JudgingInputs learningFrom(ObservedService service) {
        return new JudgingInputs(answers, UsualLeaseTtls.learn(grants, service, answers), lead, replacements, now);
    }
}
