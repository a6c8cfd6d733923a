package io.leasewatch.core.plan.rule;

import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedies;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.state.Advice;
import java.util.Optional;

/** Holds a command that has failed here, or harmed a sibling, when {@code on-failure} forbids a restart in its place. */
final class ReloadFailed implements SafetyRule {
    @Override
    public String name() {
        return "reload-failed";
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        if (remedy.replacesTasks()) {
            return Optional.empty();
        }
        return remedy.all()
                .flatMap(secret -> Remedies.failure(remedy.task(), secret, input).stream())
                .findFirst()
                .flatMap(why -> hold(null, why, "fix the cause, then: " + Advice.reset(input.id())));
    }
}
