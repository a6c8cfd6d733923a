package io.leasewatch.core.state;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.Finding;
import io.leasewatch.core.judge.Reason;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is remembered of one service.
 *
 * @param resetAt the last of the operator's resets that has been applied
 * @param unsent events that are stored with the change they tell of, so that neither is kept without the other
 */
public record ServiceState(
        ServiceId id,
        List<OpenFinding> findings,
        @Nullable Claim claim,
        @Nullable Held held,
        Setbacks setbacks,
        Learned learned,
        @Nullable Instant resetAt,
        List<Event> unsent) {
    /** A reason that holds for a secret in at least one of the service's tasks. */
    public record OpenFinding(String secret, Reason reason, Instant since) {
        public String key() {
            return Finding.key(secret, reason);
        }
    }

    /** The veto that has been holding the service's most urgent remedy. */
    public record Held(String by, Instant since) {}

    public static ServiceState empty(ServiceId id) {
        return new ServiceState(id, List.of(), null, null, Setbacks.NONE, Learned.NOTHING, null, List.of());
    }

    /** Whether a restart of ours may have healthy tasks down. */
    public boolean disrupted() {
        return setbacks.unsettled() || (claim != null && claim.aim().disrupts());
    }

    public ServiceState withFindings(List<OpenFinding> updated) {
        return new ServiceState(id, updated, claim, held, setbacks, learned, resetAt, unsent);
    }

    public ServiceState withClaim(@Nullable Claim updated) {
        return new ServiceState(id, findings, updated, held, setbacks, learned, resetAt, unsent);
    }

    public ServiceState withHeld(@Nullable Held updated) {
        return new ServiceState(id, findings, claim, updated, setbacks, learned, resetAt, unsent);
    }

    public ServiceState withSetbacks(Setbacks updated) {
        return new ServiceState(id, findings, claim, held, updated, learned, resetAt, unsent);
    }

    public ServiceState withLearned(Learned updated) {
        return new ServiceState(id, findings, claim, held, setbacks, updated, resetAt, unsent);
    }

    public ServiceState withResetAt(Instant updated) {
        return new ServiceState(id, findings, claim, held, setbacks, learned, updated, unsent);
    }

    public ServiceState withUnsent(List<Event> updated) {
        return new ServiceState(id, findings, claim, held, setbacks, learned, resetAt, updated);
    }

    public ServiceState telling(Event event) {
        return withUnsent(Stream.concat(unsent.stream(), Stream.of(event)).toList());
    }
}
