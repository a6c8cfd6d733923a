package io.leasewatch.core.plan;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.observe.ObservedService;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ServiceState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Everything that a veto may look at.
 *
 * @param approved the remedies that this plan has already let through in this service
 */
public record Situation(Standing standing, List<Remedy> approved, Neighbours neighbours, Orders orders) {
    /** What holds for the whole stack in one plan. */
    public record Orders(Settings settings, List<Control> controls, Instant now) {}

    ServiceId id() {
        return standing.id();
    }

    JudgedService judged() {
        return standing.judged();
    }

    ServiceState state() {
        return standing.state();
    }

    Instant now() {
        return orders.now();
    }

    Optional<Control> order(Control.Kind kind) {
        return Control.inForce(orders.controls(), kind, id(), now());
    }

    /** Since when this veto has held the service; now, if it has not. */
    Instant heldSince(String veto) {
        ServiceState.Held held = state().held();
        return held != null && held.by().equals(veto) ? held.since() : now();
    }

    boolean expedited() {
        return order(Control.Kind.EXPEDITE).isPresent();
    }

    /** Whether the remedy takes down anything that is not unhealthy already. */
    boolean disrupts(Remedy remedy) {
        if (remedy.action() == Action.STOP) {
            return remedy.task().task().health() != Task.Health.UNHEALTHY;
        }
        ObservedService service = judged().observed();
        return remedy.action() == Action.REDEPLOY
                && !(service.complete()
                        && service.tasks().stream().allMatch(task -> task.task().health() == Task.Health.UNHEALTHY));
    }
}
