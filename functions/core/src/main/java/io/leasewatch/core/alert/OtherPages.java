package io.leasewatch.core.alert;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.plan.Decision;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedies;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.rollout.Waves;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.Risk;
import io.leasewatch.core.state.ServiceState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the pages of other services mean for one service, so that one cause makes one page. It reads what the last sweep stored. */
record OtherPages(ServicePlan plan, Instant now) {
    /** Another service's page that is due within this time counts as sent. */
    private static final Duration SOON = Duration.ofMinutes(5);

    /** Whether another service is held because a change has harmed this one. */
    boolean anyHaltedByThisOne() {
        return plan.reviewed().state().trials().values().stream().anyMatch(trial -> trial.failure() != null)
                && others().anyMatch(other -> other.risk() != null
                        && plan.reviewed().id().equals(other.risk().haltedBy()));
    }

    /** The service whose failure holds this one back. */
    @Nullable
    ServiceId haltedBy() {
        return plan.reviewed()
                .judged()
                .staleAndOptedIn()
                .filter(task -> Stream.ofNullable(plan.decisionFor(task).hold())
                        .anyMatch(hold -> hold.by().equals(Waves.HALTED)))
                .flatMap(task -> Remedies.of(task, plan.input()).stream())
                .flatMap(remedy -> plan.input().haltOf(remedy).stream())
                .map(Waves.Halt::service)
                .findFirst()
                .orElse(null);
    }

    /** Whether this service only waits for others, and someone is paged about that: for the cause, or for a service that waits alike. */
    boolean coverItsWait() {
        ServiceId halting = haltedBy();
        if (halting != null) {
            // The harmed service is paged in the sweep after the first that holds another for it.
            Risk last = plan.reviewed().state().risk();
            return last == null
                    || !halting.equals(last.haltedBy())
                    || others().anyMatch(other -> other.id().equals(halting) && due(other));
        }
        List<Hold> holds = plan.decisions().values().stream()
                .map(Decision::hold)
                .filter(Objects::nonNull)
                .toList();
        if (holds.isEmpty() || !holds.stream().allMatch(Hold::inLine)) {
            return false;
        }
        return others().filter(this::due).anyMatch(other -> triesWhatItLacks(other) || waitsAlike(other, holds.get(0)));
    }

    private boolean triesWhatItLacks(ServiceState other) {
        return plan.input().lacked().stream()
                .map(change -> other.trials().get(change.source()))
                .anyMatch(trial -> trial != null && !trial.proven());
    }

    /** Of services that wait alike and fall due together, the first by name is the one that is paged. */
    private boolean waitsAlike(ServiceState other, Hold hold) {
        Event.Subject subject = Objects.requireNonNull(other.risk()).cause().subject();
        return hold.by().equals(subject.heldBy())
                && (other.alert() != null
                        || other.id().compareTo(plan.reviewed().id()) < 0)
                && plan.input().lacked().stream()
                        .anyMatch(change -> subject.sources().contains(change.source()));
    }

    private boolean due(ServiceState other) {
        return Risks.tasksAtRisk(other, now.plus(SOON)) > 0;
    }

    private Stream<ServiceState> others() {
        return plan.input().otherServices().states().stream()
                .filter(other -> !other.id().equals(plan.reviewed().id()));
    }
}
