package io.leasewatch.core.plan;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.TaskHealth;
import io.leasewatch.core.observe.ObservedService;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ServiceState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Everything that a veto may look at.
 *
 * @param approved the remedies that this plan has already let through in this service
 * @param lacked the changes that any of the service's stale tasks lacks
 */
public record Situation(
        Standing standing, List<Remedy> approved, Neighbours neighbours, Orders orders, Set<Change> lacked) {
    public Situation(Standing standing, List<Remedy> approved, Neighbours neighbours, Orders orders) {
        this(
                standing,
                approved,
                neighbours,
                orders,
                neighbours.rollouts().lackedBy(standing.judged()).keySet());
    }

    /** The stack's settings, the operator's controls and the time, which are the same for every service in one plan. */
    public record Orders(Settings settings, List<Control> controls, Instant now) {}

    /** The situation for the service's next remedy, once this one is approved. */
    Situation approving(Remedy remedy) {
        return new Situation(
                standing, Stream.concat(approved.stream(), Stream.of(remedy)).toList(), neighbours, orders, lacked);
    }

    /** The changes that come with the remedy. A redeploy replaces every task, whichever one it is for. */
    public Set<Change> takenWith(Remedy remedy) {
        return remedy.action() == Action.REDEPLOY
                ? lacked
                : neighbours.rollouts().changesIn(id(), remedy.loads()).keySet();
    }

    public ServiceId id() {
        return standing.id();
    }

    public JudgedService judged() {
        return standing.judged();
    }

    public ServiceState state() {
        return standing.state();
    }

    public Instant now() {
        return orders.now();
    }

    public Optional<Control> order(Control.Kind kind) {
        return Control.inForce(orders.controls(), kind, id(), now());
    }

    /** Since when this veto has held the service; now, if it has not. */
    public Instant heldSince(String veto) {
        ServiceState.Held held = state().held();
        return held != null && held.by().equals(veto) ? held.since() : now();
    }

    /** Whether this veto held the service at the last sweep. */
    public boolean heldLastBy(String veto) {
        ServiceState.Held held = state().held();
        return held != null && held.by().equals(veto);
    }

    public boolean expedited() {
        return order(Control.Kind.EXPEDITE).isPresent();
    }

    /** Whether the remedy takes down anything that is not unhealthy already. */
    public boolean disrupts(Remedy remedy) {
        if (remedy.action() == Action.STOP) {
            return judged().health(remedy.task().observed()) != TaskHealth.UNHEALTHY;
        }
        ObservedService service = judged().observed();
        return remedy.action() == Action.REDEPLOY
                && !(service.complete()
                        && service.tasks().stream().allMatch(task -> judged().health(task) == TaskHealth.UNHEALTHY));
    }
}
