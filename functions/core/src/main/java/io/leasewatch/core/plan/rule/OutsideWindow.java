package io.leasewatch.core.plan.rule;

import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.policy.Window;
import io.leasewatch.core.state.Advice;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Holds a restart until the maintenance window opens. */
final class OutsideWindow implements SafetyRule {

    @Override
    public String name() {
        return "window";
    }

    @Override
    public boolean yields() {
        return true;
    }

    @Override
    public Kind kind() {
        return Kind.PLANNED;
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        Instant now = input.now();
        List<Window> closed = new ArrayList<>();
        for (JudgedSecret secret : remedy.secrets()) {
            Window window = secret.policy().options().timing().window();
            if (window != null && !window.open(now)) {
                closed.add(window);
            } else if (!secret.deferrable()) {
                return Optional.empty();
            }
        }
        Instant opens = Times.earliest(closed, window -> window.next(now));
        if (!remedy.replacesTasks() || opens == null) {
            return Optional.empty();
        }
        Instant actBy = remedy.actBy();
        return hold(
                actBy == null ? opens : Times.min(opens, actBy),
                "outside the maintenance window",
                Advice.expedite(input.id()));
    }
}
