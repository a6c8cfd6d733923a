package io.leasewatch.core.plan.rule;

import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RestartChoice;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.policy.Settings;
import java.util.Optional;

/** Holds a restart that ECS would refuse, or could never finish. */
final class Unsupported implements SafetyRule {

    @Override
    public String name() {
        return "unsupported";
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        return remedy.replacesTasks()
                ? remedy.method().obstacle(input.judged()).flatMap(why -> hold(null, why, advice(input.judged())))
                : Optional.empty();
    }

    @Override
    public Optional<String> warning(JudgedTask task, SecretPolicy secret, ReviewedService reviewed, Settings settings) {
        return RestartChoice.of(task, secret.options(), reviewed)
                .flatMap(choice -> choice.method().obstacle(reviewed.judged()))
                .map(why -> "it can't be restarted: " + why + "; " + advice(reviewed.judged()));
    }

    private static String advice(JudgedService judged) {
        Service service = judged.service();
        if (service == null) {
            return "restart it yourself";
        }
        if (!service.rolling()
                && service.counts().room() > 0
                && judged.options().allMatch(options -> options.restart() == null)) {
            return "start a deployment of its current task definition with its controller, which pulls each tag again";
        }
        if (service.daemon() || service.counts().room() > 0) {
            return "restart it yourself, or remove leasewatch.restart";
        }
        return "restart it yourself, or raise its maximumPercent"
                + (judged.desired() > 1 ? "; leasewatch.restart=stop would take its tasks down in turn" : "");
    }
}
