package io.leasewatch.core.plan.rule;

import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.judge.TaskHealth;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.ReviewedService;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.route.Routes;
import java.time.Duration;
import java.util.Optional;

/** Holds a command for a container that is still starting. A signal could kill it before it has a handler. */
final class Starting implements SafetyRule {

    @Override
    public String name() {
        return "starting";
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        if (remedy.replacesTasks()) {
            return Optional.empty();
        }
        ObservedTask task = remedy.task().observed();
        boolean undecided = input.judged().health(task) == TaskHealth.CHECK_PENDING;
        boolean unreachable = remedy.secrets().stream()
                .anyMatch(secret -> Routes.destination(
                                task, secret.policy(), input.orders().settings())
                        .isEmpty());
        return undecided || unreachable
                ? hold(
                        null,
                        "until the container can take commands",
                        "if that takes long, check its health check and its ECS Exec agent, or restart it yourself")
                : Optional.empty();
    }

    @Override
    public Duration lookAgainAfter() {
        return Duration.ofSeconds(3);
    }

    @Override
    public Optional<String> warning(JudgedTask task, SecretPolicy secret, ReviewedService reviewed, Settings settings) {
        return Routes.notReady(task.observed(), secret, settings)
                ? Optional.of(
                        "its ECS Exec agent is not running, so no reload can reach it; check the task role's ssmmessages rights")
                : Optional.empty();
    }
}
