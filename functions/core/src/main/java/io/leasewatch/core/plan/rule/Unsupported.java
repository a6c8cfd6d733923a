package io.leasewatch.core.plan.rule;

import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedies;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.state.Action;
import java.util.Optional;

/** Holds a forced deployment that ECS would refuse, or could never finish. */
final class Unsupported implements SafetyRule {
    private static final String ADVICE = "restart it yourself, or set leasewatch.restart=stop";

    @Override
    public String name() {
        return "unsupported";
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        return remedy.action() == Action.REDEPLOY
                ? why(input.judged()).flatMap(why -> hold(null, why, ADVICE))
                : Optional.empty();
    }

    @Override
    public Optional<String> warning(JudgedTask task, SecretPolicy secret, ReviewedService reviewed, Settings settings) {
        return Remedies.wouldRedeploy(secret.options(), reviewed.judged())
                ? why(reviewed.judged()).map(why -> "it can't be restarted: " + why + "; " + ADVICE)
                : Optional.empty();
    }

    private static Optional<String> why(JudgedService judged) {
        if (judged.id().standalone()) {
            return Optional.of("nothing replaces a standalone task");
        }
        Service service = judged.service();
        if (service == null) {
            return Optional.empty();
        }
        if (!service.rolling()) {
            return Optional.of("CodeDeploy and external controllers take no forced deployment");
        }
        Service.Counts counts = service.counts();
        return counts.desired() > 0 && counts.floor() >= counts.ceiling()
                ? Optional.of("its minimum and maximum percent leave a deployment no room to stop or start a task")
                : Optional.empty();
    }
}
