package io.leasewatch.core.plan.rule;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.TaskHealth;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.rollout.Waves;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Advice;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Holds a change back until the services that took it before this one have stayed healthy and fresh for their soak. */
final class Canary implements SafetyRule {
    /** How long after a change a sick service waits for a sound one to go first. That one's Agent may take five minutes to render. */
    private static final Duration FOR_A_SOUND_ONE = Duration.ofMinutes(10);

    @Override
    public String name() {
        return Waves.CANARY;
    }

    @Override
    public Kind kind() {
        return Kind.IN_LINE;
    }

    @Override
    public boolean yields() {
        return true;
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        Waves waves = input.otherServices().waves();
        Set<Change> taken = input.takenWith(remedy);
        // A service that began one change while it waits for another could not finish, and might hold up its own
        // canary.
        boolean begins = taken.stream().anyMatch(change -> !waves.hasBegun(input.id(), change));
        return Stream.concat(taken.stream(), begins ? input.lacked().stream() : Stream.empty())
                .flatMap(change -> waves
                        .awaited(change, input.id(), input.judged().steady())
                        .or(() -> sounderCanary(change, remedy, input))
                        .stream()
                        .map(service -> "until " + service + " has stayed healthy and fresh with " + change.source()))
                .findFirst()
                .flatMap(why -> hold(remedy.actBy(), why, Advice.expedite(input.id())));
    }

    private static Optional<ServiceId> sounderCanary(Change change, Remedy remedy, RuleInput input) {
        JudgedService judged = input.judged();
        boolean sick = judged.tasks().stream().anyMatch(task -> judged.health(task.observed()) == TaskHealth.UNHEALTHY);
        // A service that the last version harmed needs this one at once.
        boolean harmed = input.state().trials().values().stream().anyMatch(trial -> trial.failure() != null);
        return sick
                        && !harmed
                        && remedy.findings()
                                .anyMatch(finding -> finding.due().changedAt() != null
                                        && input.now()
                                                .isBefore(finding.due()
                                                        .changedAt()
                                                        .plus(FOR_A_SOUND_ONE)))
                ? input.otherServices().waves().soundCanary(change).filter(other -> !other.equals(input.id()))
                : Optional.empty();
    }
}
