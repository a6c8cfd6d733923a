package io.leasewatch.core.plan.rule;

import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.route.Routes;
import java.util.Optional;

/** Holds a command that has no way into its container, when {@code on-failure} forbids a restart in its place. */
final class NoRoute implements SafetyRule {
    @Override
    public String name() {
        return "no-route";
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        if (remedy.replacesTasks()) {
            return Optional.empty();
        }
        return remedy.all()
                .flatMap(secret ->
                        Routes.lacking(
                                remedy.task().observed(),
                                secret.policy(),
                                input.orders().settings())
                                .stream())
                .findFirst()
                .flatMap(why -> hold(null, why, "open a route, or set leasewatch.on-failure=restart"));
    }

    @Override
    public Optional<String> warning(JudgedTask task, SecretPolicy secret, ReviewedService reviewed, Settings settings) {
        String instead = secret.options().onFailure() == Options.OnFailure.RESTART
                ? "; until then it is restarted instead"
                : "; until then it only raises an alert";
        return Routes.lacking(task.observed(), secret, settings).map(why -> why + instead);
    }
}
