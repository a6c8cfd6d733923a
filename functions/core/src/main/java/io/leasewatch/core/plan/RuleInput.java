package io.leasewatch.core.plan;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.TaskHealth;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.rollout.Waves;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ServiceState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Everything that a safety rule may look at.
 *
 * @param approved the remedies that this plan has already let through in this service
 * @param lacked the changes that any of the service's stale tasks lacks
 */
public record RuleInput(
        ReviewedService reviewed,
        List<Remedy> approved,
        OtherServices otherServices,
        Orders orders,
        Set<Change> lacked) {
    public static RuleInput of(
            ReviewedService reviewed, List<Remedy> approved, OtherServices otherServices, Orders orders) {
        return new RuleInput(
                reviewed,
                approved,
                otherServices,
                orders,
                otherServices.waves().lackedBy(reviewed.judged()).keySet());
    }

    /** The stack's settings, the operator's controls and the time, which are the same for every service in one plan. */
    public record Orders(Settings settings, List<Control> controls, Instant now) {}

    /** The input for the service's next remedy, once this one is approved. */
    RuleInput approving(Remedy remedy) {
        return new RuleInput(
                reviewed, Stream.concat(approved.stream(), Stream.of(remedy)).toList(), otherServices, orders, lacked);
    }

    /** The changes that come with the remedy. */
    public Set<Change> takenWith(Remedy remedy) {
        return remedy.replacesTasks()
                ? lacked
                : otherServices.waves().changesIn(id(), remedy.loads()).keySet();
    }

    /** The halt of a change that the remedy would bring in, or might. A reload loads whatever the container's files have by then. */
    public Optional<Waves.Halt> haltOf(Remedy remedy) {
        Waves waves = otherServices.waves();
        List<JudgedSecret> reloadable = remedy.replacesTasks()
                ? List.of()
                : remedy.task().secrets().stream()
                        .filter(other -> other.policy().options().command() != null
                                && remedy.secrets().stream()
                                        .anyMatch(secret -> secret.policy()
                                                .container()
                                                .equals(other.policy().container())))
                        .toList();
        return Stream.concat(
                        Stream.concat(
                                        takenWith(remedy).stream(),
                                        reloadable.stream().flatMap(secret -> secret.changes().stream()))
                                .map(waves::halt),
                        reloadable.stream().map(waves::unseenHalt))
                .flatMap(Optional::stream)
                .findFirst();
    }

    public ServiceId id() {
        return reviewed.id();
    }

    public JudgedService judged() {
        return reviewed.judged();
    }

    public ServiceState state() {
        return reviewed.state();
    }

    public Instant now() {
        return orders.now();
    }

    public Optional<Control> order(Control.Kind kind) {
        return Control.inForce(orders.controls(), kind, id(), now());
    }

    /** Since when this safety rule has held the service; now, if it has not. */
    public Instant heldSince(SafetyRule rule) {
        return rule.holdingSince(state()).orElse(now());
    }

    public boolean expedited() {
        return order(Control.Kind.EXPEDITE).isPresent();
    }

    /** Whether the remedy takes down anything that is not unhealthy already. */
    public boolean disrupts(Remedy remedy) {
        return replacedBy(remedy).anyMatch(task -> judged().health(task) != TaskHealth.UNHEALTHY)
                || (remedy.deploys() && !judged().observed().complete());
    }

    /** The tasks that the remedy replaces. */
    public Stream<ObservedTask> replacedBy(Remedy remedy) {
        if (remedy.deploys()) {
            return judged().observed().tasks().stream();
        }
        return remedy.replacesTasks() ? Stream.of(remedy.task().observed()) : Stream.empty();
    }
}
