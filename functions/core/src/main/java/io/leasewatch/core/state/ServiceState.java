package io.leasewatch.core.state;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.ServiceId;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is stored about one service between sweeps.
 *
 * @param resetAt the last of the operator's resets that has been applied
 * @param unsent events that have not yet reached the history. They are stored in the same write as the change that they
 *     report, so that neither is kept without the other
 */
public record ServiceState(
        ServiceId id,
        List<OpenFinding> findings,
        @Nullable Claim claim,
        @Nullable Held held,
        Setbacks setbacks,
        Learned learned,
        @Nullable Instant resetAt,
        List<Event> unsent,
        Notes notes) {
    /**
     * The list gets this long only if the history has refused events for several sweeps. The oldest are then dropped.
     */
    private static final int MOST_UNSENT = 55;

    public ServiceState {
        // Notes are stored in an item of their own, so they are null when the service's item is read.
        notes = Objects.requireNonNullElse(notes, Notes.NONE);
    }

    /** A reason that holds for a secret in at least one of the service's tasks. */
    public record OpenFinding(String secret, Reason reason, Instant since) {
        public String key() {
            return Finding.key(secret, reason);
        }
    }

    /** The safety rule that has been holding the service's most urgent remedy. */
    public record Held(String by, Instant since) {}

    public static ServiceState empty(ServiceId id) {
        return new ServiceState(id, List.of(), null, null, Setbacks.NONE, Learned.NOTHING, null, List.of(), Notes.NONE);
    }

    /** Returns whether a restart by leasewatch may have taken healthy tasks down. */
    public boolean disrupted() {
        return setbacks.unsettled() || (claim != null && claim.aim().disrupts());
    }

    public ServiceState withFindings(List<OpenFinding> updated) {
        return new ServiceState(id, updated, claim, held, setbacks, learned, resetAt, unsent, notes);
    }

    public ServiceState withClaim(@Nullable Claim updated) {
        return new ServiceState(id, findings, updated, held, setbacks, learned, resetAt, unsent, notes);
    }

    public ServiceState withHeld(@Nullable Held updated) {
        return new ServiceState(id, findings, claim, updated, setbacks, learned, resetAt, unsent, notes);
    }

    public ServiceState withSetbacks(Setbacks updated) {
        return new ServiceState(id, findings, claim, held, updated, learned, resetAt, unsent, notes);
    }

    public ServiceState withLearned(Learned updated) {
        return new ServiceState(id, findings, claim, held, setbacks, updated, resetAt, unsent, notes);
    }

    public ServiceState withResetAt(Instant updated) {
        return new ServiceState(id, findings, claim, held, setbacks, learned, updated, unsent, notes);
    }

    public ServiceState withUnsent(List<Event> updated) {
        return new ServiceState(id, findings, claim, held, setbacks, learned, resetAt, updated, notes);
    }

    public ServiceState withNotes(Notes updated) {
        return new ServiceState(id, findings, claim, held, setbacks, learned, resetAt, unsent, updated);
    }

    /** Adds an event to those that are yet to be sent. */
    public ServiceState withEvent(Event event) {
        return withUnsent(Stream.concat(
                        unsent.stream().skip(Math.max(0, unsent.size() + 1 - MOST_UNSENT)), Stream.of(event))
                .toList());
    }
}
