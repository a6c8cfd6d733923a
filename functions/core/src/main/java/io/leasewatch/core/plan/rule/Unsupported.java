package io.leasewatch.core.plan.rule;

import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedies;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.policy.Settings;
import java.util.List;
import java.util.Optional;

/** Holds a restart that ECS would refuse, or could never finish. */
final class Unsupported implements SafetyRule {
    private static final String ADVICE = "restart it yourself, or set leasewatch.restart=stop";

    @Override
    public String name() {
        return "unsupported";
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        return remedy.replacesTasks()
                ? remedy.method().obstacle(input.judged()).flatMap(why -> hold(null, why, ADVICE))
                : Optional.empty();
    }

    @Override
    public Optional<String> warning(JudgedTask task, SecretPolicy secret, ReviewedService reviewed, Settings settings) {
        return secret.options().mode() != Options.Mode.NOOP
                ? Remedies.restartFor(List.of(secret.options()), reviewed.judged())
                        .obstacle(reviewed.judged())
                        .map(why -> "it can't be restarted: " + why + "; " + ADVICE)
                : Optional.empty();
    }
}
