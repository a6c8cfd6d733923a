package io.leasewatch.core.sweep;

import io.leasewatch.core.check.CheckResult;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Claim;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a sweep did.
 *
 * @param check absent if it did not look
 * @param acted the services in which a remedy was issued, with the claim as recorded
 * @param errors what could not be stored or done; the next sweep tries again
 * @param lookAgain when each service is worth another look
 * @param atRiskTasks in the whole stack. A service that this sweep could not see counts as it was last seen
 */
public record SweepResult(
        Status status,
        @Nullable CheckResult check,
        Map<ServiceId, Claim> acted,
        List<String> errors,
        Map<ServiceId, Instant> lookAgain,
        int atRiskTasks) {

    public enum Status {
        DONE,
        /** Another sweep holds the lock. */
        LOCKED,
        /** There was nothing left to look at. */
        NEEDLESS
    }

    static SweepResult without(Status status) {
        return new SweepResult(status, null, Map.of(), List.of(), Map.of(), 0);
    }
}
