package io.leasewatch.core.plan.rule;

import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.state.Advice;
import io.leasewatch.core.state.Control;
import java.util.Optional;

/** Holds everything in observe mode, and during an operator's pause. */
final class Paused implements SafetyRule {
    @Override
    public String name() {
        return "paused";
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        if (!input.orders().settings().enforcing()) {
            return Optional.of(new Hold(
                    name(), null, Hold.OBSERVE_MODE, "to let it act, deploy with Mode=enforce", Kind.OBSERVING, null));
        }
        return input.order(Control.Kind.PAUSE)
                .flatMap(pause ->
                        hold(pause.until(), "paused by " + pause.by() + ": " + pause.reason(), Advice.resume(pause)));
    }
}
