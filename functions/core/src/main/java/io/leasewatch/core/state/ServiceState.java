package io.leasewatch.core.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.ServiceId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is stored about one service between sweeps. It is written in one call.
 *
 * @param resetAt the last of the operator's resets that has been applied
 * @param trials by source, the last change that leasewatch rolled out to it
 * @param trustedReloads fingerprints of the reload commands after which one of its tasks stayed healthy
 * @param leaseTtls by path, the seconds that a renewal of its leases usually gives
 * @param renewMargins by path, how many seconds before a lease's end its client renews it, where that is late
 * @param coveredAt about the last time at which another service's page was about what this one waits for
 * @param unsent events that have not yet reached the history. They are stored in the same write as the change that they
 *     report, so that neither is kept without the other
 */
public record ServiceState(
        ServiceId id,
        List<OpenFinding> findings,
        @Nullable Claim claim,
        @Nullable Held held,
        Failures failures,
        @Nullable Instant resetAt,
        Map<String, Trial> trials,
        @Nullable WatchedTasks watched,
        Restarts restarts,
        Set<String> trustedReloads,
        Map<String, Long> leaseTtls,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Long> renewMargins,
        @Nullable Risk risk,
        @Nullable Alert alert,
        @Nullable Instant coveredAt,
        NoticeLog notices,
        List<Event> unsent) {

    /** The list gets this long only if the history has refused events for several sweeps. */
    private static final int MOST_UNSENT = 60;

    private static final int MOST_TRUSTED = 16;

    /** A reason that holds for a secret in at least one of the service's tasks. */
    public record OpenFinding(String secret, Reason reason, Instant since) {
        public FindingKey key() {
            return new FindingKey(secret, reason);
        }
    }

    /**
     * The safety rule that has been holding the service's most urgent remedy.
     *
     * @param place present while it waits in line behind other services
     */
    public record Held(String by, Instant since, @Nullable Place place) {}

    /** The service's place in a queue. The nearest deadline goes first. */
    public record Place(@Nullable Instant deadline) {}

    /**
     * A page that has not ended.
     *
     * @param subject the subject of its {@code at-risk} event, with the secrets that came to be at risk since
     */
    public record Alert(Instant since, Event.Subject subject) {}

    /** The stored form may leave out the margins and the notices. */
    public ServiceState {
        notices = Objects.requireNonNullElse(notices, NoticeLog.EMPTY);
        renewMargins = Objects.requireNonNullElse(renewMargins, Map.of());
    }

    public static ServiceState empty(ServiceId id) {
        return new ServiceState(
                id,
                List.of(),
                null,
                null,
                Failures.NONE,
                null,
                Map.of(),
                null,
                Restarts.NONE,
                Set.of(),
                Map.of(),
                Map.of(),
                null,
                null,
                null,
                NoticeLog.EMPTY,
                List.of());
    }

    /** Returns whether a restart by leasewatch may have taken healthy tasks down. */
    public boolean disrupted() {
        return failures.unsettled() || (claim != null && claim.disrupts());
    }

    public ServiceState withFindings(List<OpenFinding> updated) {
        return with(next -> next.findings = updated);
    }

    public ServiceState withClaim(@Nullable Claim updated) {
        return with(next -> next.claim = updated);
    }

    public ServiceState withHeld(@Nullable Held updated) {
        return with(next -> next.held = updated);
    }

    public ServiceState withFailures(Failures updated) {
        return with(next -> next.failures = updated);
    }

    public ServiceState withResetAt(Instant updated) {
        return with(next -> next.resetAt = updated);
    }

    /** Tasks are watched only while there is a trial. */
    public ServiceState withTrials(Map<String, Trial> updated, @Nullable WatchedTasks seen) {
        return with(next -> {
            next.trials = updated;
            next.watched = updated.isEmpty() ? null : seen;
        });
    }

    public ServiceState withRestarts(Restarts updated) {
        return with(next -> next.restarts = updated);
    }

    public ServiceState withTrustedReloads(Set<String> updated) {
        return with(next -> next.trustedReloads = updated);
    }

    /**
     * Adds a trusted command. Each new task definition brings new fingerprints, so a full set is emptied first. The commands that were in
     * it are then tried on one task again.
     */
    public ServiceState trusting(String fingerprint) {
        Set<String> updated = new TreeSet<>(trustedReloads.size() < MOST_TRUSTED ? trustedReloads : Set.of());
        updated.add(fingerprint);
        return withTrustedReloads(updated);
    }

    public ServiceState withLeaseHabits(Map<String, Long> ttls, Map<String, Long> margins) {
        return with(next -> {
            next.leaseTtls = ttls;
            next.renewMargins = margins;
        });
    }

    public ServiceState withRisk(@Nullable Risk updated) {
        return with(next -> next.risk = updated);
    }

    public ServiceState withAlert(@Nullable Alert updated) {
        return with(next -> next.alert = updated);
    }

    public ServiceState withCoveredAt(@Nullable Instant updated) {
        return with(next -> next.coveredAt = updated);
    }

    public ServiceState withNotices(NoticeLog updated) {
        return with(next -> next.notices = updated);
    }

    public ServiceState withUnsent(List<Event> updated) {
        return with(next -> next.unsent = updated);
    }

    /**
     * Adds an event to those that are yet to be sent. A full list loses its oldest event that is not for a person or, if there is none,
     * its oldest.
     */
    public ServiceState withEvent(Event event) {
        List<Event> events = new ArrayList<>(unsent);
        if (events.size() >= MOST_UNSENT) {
            events.remove(events.stream()
                    .filter(each -> !each.type().forPeople())
                    .findFirst()
                    .orElse(events.get(0)));
        }
        events.add(event);
        return withUnsent(List.copyOf(events));
    }

    private ServiceState with(Consumer<Copy> change) {
        var next = new Copy(this);
        change.accept(next);
        return new ServiceState(
                id,
                next.findings,
                next.claim,
                next.held,
                next.failures,
                next.resetAt,
                next.trials,
                next.watched,
                next.restarts,
                next.trustedReloads,
                next.leaseTtls,
                next.renewMargins,
                next.risk,
                next.alert,
                next.coveredAt,
                next.notices,
                next.unsent);
    }

    /** Java has no way to copy a record with one part changed. */
    private static final class Copy {
        List<OpenFinding> findings;

        @Nullable
        Claim claim;

        @Nullable
        Held held;

        Failures failures;

        @Nullable
        Instant resetAt;

        Map<String, Trial> trials;

        @Nullable
        WatchedTasks watched;

        Restarts restarts;
        Set<String> trustedReloads;
        Map<String, Long> leaseTtls;
        Map<String, Long> renewMargins;

        @Nullable
        Risk risk;

        @Nullable
        Alert alert;

        @Nullable
        Instant coveredAt;

        NoticeLog notices;
        List<Event> unsent;

        Copy(ServiceState state) {
            findings = state.findings;
            claim = state.claim;
            held = state.held;
            failures = state.failures;
            resetAt = state.resetAt;
            trials = state.trials;
            watched = state.watched;
            restarts = state.restarts;
            trustedReloads = state.trustedReloads;
            leaseTtls = state.leaseTtls;
            renewMargins = state.renewMargins;
            risk = state.risk;
            alert = state.alert;
            coveredAt = state.coveredAt;
            notices = state.notices;
            unsent = state.unsent;
        }
    }
}
