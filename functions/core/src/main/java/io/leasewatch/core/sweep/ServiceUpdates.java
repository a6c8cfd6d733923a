package io.leasewatch.core.sweep;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.act.Claims;
import io.leasewatch.core.act.RemedyRunner;
import io.leasewatch.core.act.SurgeRunner;
import io.leasewatch.core.act.SweepDeadlines;
import io.leasewatch.core.alert.Alerts;
import io.leasewatch.core.alert.Notices;
import io.leasewatch.core.alert.Risks;
import io.leasewatch.core.call.CallBudget;
import io.leasewatch.core.check.CheckResult;
import io.leasewatch.core.check.Review;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.restart.StrandedSurge;
import io.leasewatch.core.restart.SurgeStep;
import io.leasewatch.core.scan.Scope;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.wake.NextLook;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Carries out one sweep's plans. For each service it issues the remedy, stores the state and sends the events. */
final class ServiceUpdates {
    private final Store store;
    private final RemedyRunner runner;
    private final EventOutbox outbox;
    private final Clock clock;
    private final Settings settings;
    private final SweepDeadlines deadlines;
    private final SweepErrors errors;
    private final Map<ServiceId, Claim> acted = new ConcurrentHashMap<>();
    private final Map<ServiceId, Instant> lookAgain = new ConcurrentHashMap<>();
    private final Map<ServiceId, Integer> atRisk = new ConcurrentHashMap<>();

    ServiceUpdates(
            Store store,
            RemedyRunner runner,
            EventOutbox outbox,
            Clock clock,
            Settings settings,
            SweepDeadlines deadlines,
            SweepErrors errors) {
        this.store = store;
        this.runner = runner;
        this.outbox = outbox;
        this.clock = clock;
        this.settings = settings;
        this.deadlines = deadlines;
        this.errors = errors;
    }

    /** Returns what the sweep has done so far. */
    SweepResult result(CheckResult check) {
        return new SweepResult(
                SweepResult.Status.DONE,
                check,
                new TreeMap<>(acted),
                errors.lines(),
                new TreeMap<>(lookAgain),
                atRisk.values().stream().mapToInt(Integer::intValue).sum());
    }

    void carryOut(ServicePlan plan, Store.Stored before, boolean queued, CallBudget callBudget) {
        // Until its calls have gone through, an approved remedy protects nobody.
        ServiceState idle = assessed(plan, plan.withHold(stamp()));
        noteRisk(idle);
        if (!clock.instant().isBefore(deadlines.actUntil())) {
            throw new Unavailable("the sweep ran out of time");
        }
        Store.Stored stored = !plan.approved().isEmpty() && unchanged(plan, callBudget)
                ? act(plan, before)
                : withNextStep(save(before, idle), plan.reviewed().judged(), callBudget);
        NextLook.of(plan, stored.state(), queued, clock.instant())
                .ifPresent(at -> lookAgain.put(plan.reviewed().id(), at));
        if (!stored.state().unsent().isEmpty()) {
            // Events can wait for the next sweep, and the remedies of the services behind this one can't.
            callBudget.run("events", () -> outbox.flush(stored));
        }
    }

    /** A service that this sweep could not look at has no plan, and its owner must still be told. */
    void alertUnseen(Map<ServiceId, Store.Stored> states, CheckResult check, Scope scope, CallBudget callBudget) {
        Set<ServiceId> seen =
                check.plans().stream().map(plan -> plan.reviewed().id()).collect(Collectors.toSet());
        states.forEach((id, stored) -> {
            if (!seen.contains(id)
                    && stored.problem() == null
                    && scope.clusters().contains(id.cluster())) {
                ServiceState state = Alerts.openedIfDue(stored.state(), stamp());
                if (!state.unsent().isEmpty()) {
                    errors.attempt(id, () -> callBudget.run("events", () -> outbox.flush(save(stored, state))));
                }
            }
        });
    }

    /**
     * Forgets a service whose cluster is deleted or no longer watched. No sweep looks at it again, so its claim would
     * otherwise hold back other services for ever.
     */
    void forgetIfAbandoned(Store.Stored stored, Scope scope) {
        Claim claim = stored.state().claim();
        var stamp = stamp();
        if (!scope.clusters().contains(stored.state().id().cluster())
                && stored.problem() == null
                && (claim == null || Times.reached(claim.verifyBy(), stamp.now()))
                && stamp.now().isBefore(deadlines.actUntil())) {
            // With no list of clusters set, a cluster is missing only if it has been deleted.
            Event.Closure outcome = settings.clusters().isEmpty() ? Event.Closure.GONE : Event.Closure.UNWATCHED;
            Store.Stored forgotten = save(
                    stored,
                    Review.forgotten(
                            outcome == Event.Closure.GONE ? stored.state() : Notices.ofUnwatched(stored.state(), stamp),
                            outcome,
                            stamp));
            noteRisk(forgotten.state());
            outbox.flush(forgotten);
        }
    }

    void noteRisk(ServiceState state) {
        atRisk.put(state.id(), Risks.tasksAtRisk(state, clock.instant()));
    }

    private Store.Stored act(ServicePlan plan, Store.Stored before) {
        ServiceState noted = plan.withHold(stamp());
        Store.Stored claimed = save(before, Claims.claim(plan, noted, settings, clock.instant(), deadlines.answerBy()));
        Store.Stored issued = runner.issue(claimed, plan.reviewed().judged(), deadlines);
        acted.put(noted.id(), Objects.requireNonNull(issued.state().claim()));
        ServiceState assessed = assessed(plan, issued.state());
        noteRisk(assessed);
        return save(issued, assessed);
    }

    /** A surge goes on whatever holds the service's other remedies, since it must not be left halfway. */
    private Store.Stored withNextStep(Store.Stored stored, JudgedService judged, CallBudget callBudget) {
        Claim claim = stored.state().claim();
        if (claim == null || claim.surge() == null) {
            return stored;
        }
        if (!settings.enforcing()) {
            return judged.desired() == claim.surge().to()
                    ? save(stored, StrandedSurge.told(stored.state(), "the stack is in observe mode", stamp()))
                    : stored;
        }
        if (!SurgeStep.possible(claim, judged, clock.instant())) {
            return stored;
        }
        SurgeRunner surge = runner.surge(judged, deadlines);
        Map<String, Instant> protections;
        try {
            protections = callBudget.call("cluster " + judged.id().cluster(), surge::protections);
        } catch (Unavailable e) {
            errors.add(judged.id(), e.why());
            return stored;
        }
        return surge.advance(stored, protections);
    }

    /** Returns the state with the remaining risk, and with the events for a page that starts or ends, and for a new notice. */
    private ServiceState assessed(ServicePlan plan, ServiceState state) {
        var stamp = stamp();
        return Notices.reviewed(
                Alerts.reviewed(Risks.after(plan, state, stamp.now()).recorded(settings), plan, stamp), plan, stamp);
    }

    private Store.Stored save(Store.Stored before, ServiceState state) {
        return state.equals(before.state())
                ? before
                : store.save(before, state)
                        .orElseThrow(() -> new Unavailable("another sweep wrote its state meanwhile"));
    }

    /** If ECS does not answer, nothing is done, and the findings are still stored and announced. */
    private boolean unchanged(ServicePlan plan, CallBudget callBudget) {
        try {
            return callBudget.call("cluster " + plan.reviewed().id().cluster(), () -> runner.unchanged(plan));
        } catch (Unavailable e) {
            errors.add(plan.reviewed().id(), e.why());
            return false;
        }
    }

    private EventStamp stamp() {
        return new EventStamp(clock.instant(), deadlines.by());
    }
}
