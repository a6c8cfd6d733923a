package io.leasewatch.core.act;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Restarter;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.restart.StrandedSurge;
import io.leasewatch.core.restart.SurgeStep;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.state.SurgeState;
import io.leasewatch.core.verify.Outcomes;
import java.time.Clock;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the calls of one step of a surge, after storing that it will. */
public record SurgeRunner(
        Fleet fleet, Restarter restarter, Store store, Clock clock, JudgedService judged, SweepDeadlines deadlines) {
    /** Protects the old tasks and raises the count, for a claim that this sweep has just written. */
    Store.Stored begin(Store.Stored claimed) {
        Claim claim = Objects.requireNonNull(claimed.state().claim());
        SurgeState surge = Objects.requireNonNull(claim.surge());
        Outcome outcome;
        try {
            SurgeStep step = SurgeStep.first(claim, judged, protections(), clock.instant());
            Set<Instant> ends = new HashSet<>();
            outcome = make(step, surge.to(), ends);
            surge = step.protectedAfter(surge, outcome, ends, clock.instant());
        } catch (Unavailable e) {
            outcome = Outcome.neverStarted(e.why());
        }
        return save(claimed, Outcomes.record(with(claimed, surge), Map.of(0, outcome), stamp()));
    }

    /** Takes the next step, if the service needs one. */
    public Store.Stored advance(Store.Stored stored, Map<String, Instant> protections) {
        Claim claim = Objects.requireNonNull(stored.state().claim());
        SurgeState surge = Objects.requireNonNull(claim.surge());
        SurgeStep step = SurgeStep.next(claim, judged, protections, clock.instant());
        if (!step.makesCalls()) {
            return save(stored, with(stored, surge.withProtectedUntil(step.kept())));
        }
        surge = step.claimed(surge, deadlines.answerBy());
        Store.Stored claimed = save(stored, with(stored, surge));
        Set<Instant> ends = new HashSet<>();
        Outcome outcome = make(step, step.lowers() ? surge.from() : null, ends);
        Instant now = clock.instant();
        ServiceState next =
                with(claimed, SurgeStep.answered(step.protectedAfter(surge, outcome, ends, now), outcome, now));
        return save(
                claimed,
                step.lowers() && outcome.status() == Outcome.Status.FAILED
                        ? StrandedSurge.told(next, outcome.detail(), stamp())
                        : next);
    }

    /** It is read just before it is changed, which leaves the app the least time to set one unseen. */
    public Map<String, Instant> protections() {
        return deadlines
                .forOneCall(clock)
                .call(() -> restarter.protections(
                        judged.id().cluster(),
                        judged.observed().tasks().stream()
                                .map(task -> task.task().arn())
                                .toList()));
    }

    /**
     * Makes the calls in order, and stops at the first that is not known to have worked.
     *
     * @param count absent if the count is to stay
     * @param ends is given the ends of the protections that are set
     */
    private Outcome make(SurgeStep step, @Nullable Integer count, Set<Instant> ends) {
        ServiceId id = judged.id();
        Outcome outcome = Outcome.exited(0, "");
        if (!step.protect().isEmpty()) {
            outcome = deadlines.restartCall(clock, () -> {
                Restarter.Protected result = restarter.protect(id.cluster(), step.protect(), SurgeStep.PROTECTION);
                ends.addAll(result.ends());
                return result.outcome();
            });
        }
        if (outcome.status() == Outcome.Status.DELIVERED && !step.release().isEmpty()) {
            outcome = deadlines.restartCall(clock, () -> restarter.release(id.cluster(), step.release()));
        }
        if (count == null || outcome.status() == Outcome.Status.FAILED) {
            return outcome;
        }
        return outcome.status() == Outcome.Status.DELIVERED
                ? scale(count)
                : Outcome.neverStarted("scale-in protection could not be set");
    }

    /** ECS takes no condition on the old count, so the service is described again at the last moment. */
    private Outcome scale(int count) {
        try {
            if (!deadlines.forOneCall(clock).call(() -> RemedyRunner.unchanged(fleet, judged))) {
                return Outcome.neverStarted("the service has changed");
            }
        } catch (Unavailable e) {
            return Outcome.neverStarted(e.why());
        }
        return deadlines.restartCall(clock, () -> restarter.scale(judged.id(), count));
    }

    private static ServiceState with(Store.Stored stored, SurgeState surge) {
        return stored.state()
                .withClaim(Objects.requireNonNull(stored.state().claim()).withSurge(surge));
    }

    private Store.Stored save(Store.Stored before, ServiceState state) {
        return state.equals(before.state())
                ? before
                : store.save(before, state)
                        .orElseThrow(() -> new Unavailable("another sweep wrote its state meanwhile"));
    }

    private EventStamp stamp() {
        return new EventStamp(clock.instant(), deadlines.by());
    }
}
