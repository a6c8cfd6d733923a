package io.leasewatch.core.plan.rule;

import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.rollout.RestartRounds;
import io.leasewatch.core.state.Advice;
import java.util.Optional;

/** Holds a restart once the service has had its rounds for the hour, as when a file never stops changing. */
final class MaxRestarts implements SafetyRule {
    @Override
    public String name() {
        return "max-restarts";
    }

    @Override
    public Kind kind() {
        return Kind.ALARM;
    }

    /** A restart for a dead or dying credential still goes. The service is then over its cap, which raises the alarm too. */
    @Override
    public boolean yields() {
        return true;
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        if (!RestartRounds.begins(remedy.action(), remedy.task(), input.state(), input.now())) {
            return Optional.empty();
        }
        return RestartRounds.fullUntil(input.state(), input.judged(), input.now())
                .flatMap(until -> hold(
                        until,
                        "it has been restarted "
                                + RestartRounds.of(input.state(), input.now()).size() + " times within an hour",
                        "find out what keeps changing "
                                + remedy.secrets().get(0).policy().name()
                                + ", or raise leasewatch.max-restarts; to count from zero: "
                                + Advice.reset(input.id())));
    }
}
