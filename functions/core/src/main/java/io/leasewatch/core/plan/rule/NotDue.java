package io.leasewatch.core.plan.rule;

import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.state.Advice;
import java.time.Instant;
import java.util.Optional;

/** Holds a restart for a lease or certificate that was merely issued again, while the loaded one is good. */
final class NotDue implements SafetyRule {

    @Override
    public String name() {
        return "not-due";
    }

    @Override
    public boolean yields() {
        return true;
    }

    @Override
    public Kind kind() {
        return Kind.DEFERRED;
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        Instant actBy = remedy.actBy();
        if (!remedy.replacesTasks()
                || actBy == null
                || !remedy.secrets().stream().allMatch(JudgedSecret::deferrable)) {
            return Optional.empty();
        }
        Instant now = input.now();
        boolean lastWindow = remedy.options()
                .map(options -> options.timing().window())
                .anyMatch(window ->
                        window != null && window.open(now) && window.next(now).isAfter(actBy));
        return lastWindow
                ? Optional.empty()
                : hold(actBy, "the loaded credential is still good", Advice.expedite(input.id()));
    }
}
