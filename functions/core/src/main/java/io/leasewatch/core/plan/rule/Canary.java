package io.leasewatch.core.plan.rule;

import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.rollout.Waves;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Advice;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Holds a change back until the services that took it before this one have stayed healthy and fresh for their soak. */
final class Canary implements SafetyRule {
    @Override
    public String name() {
        return "canary";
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
                        .stream()
                        .map(service -> "until " + service + " has stayed healthy and fresh with " + change.source()))
                .findFirst()
                .flatMap(why -> hold(remedy.actBy(), why, Advice.expedite(input.id())));
    }
}
