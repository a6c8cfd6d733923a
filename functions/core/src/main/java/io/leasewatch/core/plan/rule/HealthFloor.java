package io.leasewatch.core.plan.rule;

import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.judge.JudgedService;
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
import java.util.Optional;

/** Holds a restart that would leave too few healthy tasks. StopTask ignores the service's own minimum, so we keep one. */
final class HealthFloor implements SafetyRule {
    private static final String REDEPLOY_ADVICE = "raise that, or set leasewatch.restart=stop";

    @Override
    public String name() {
        return "health-floor";
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        if (!input.disrupts(remedy) && !mayStillServe(remedy, input)) {
            return Optional.empty();
        }
        JudgedService judged = input.judged();
        int allowed = remedy.maxUnavailable(judged.desired());
        if (remedy.deploys()) {
            return againstRedeploy(judged, allowed).flatMap(why -> hold(null, why, REDEPLOY_ADVICE));
        }
        long stopping = input.approved().stream()
                        .filter(each -> mayStillServe(each, input))
                        .count()
                + 1;
        long healthyLeft = judged.healthy().size()
                - input.approved().stream().filter(input::disrupts).count()
                - 1;
        int floor = Math.max(0, judged.desired() - allowed);
        return stopping > allowed || (input.disrupts(remedy) && Math.max(0, healthyLeft) < floor)
                ? hold(
                        null,
                        "until more tasks are healthy: %d of %d must stay so".formatted(floor, judged.desired()),
                        "fix the unhealthy tasks, or raise leasewatch.max-unavailable")
                : Optional.empty();
    }

    @Override
    public Optional<String> warning(JudgedTask task, SecretPolicy secret, ReviewedService reviewed, Settings settings) {
        JudgedService judged = reviewed.judged();
        Service service = judged.service();
        if (service != null
                && service.balanced()
                && secret.options().mode() != Options.Mode.NOOP
                && !Remedies.wouldRedeploy(secret.options(), judged)) {
            String unread = judged.observed().details().targetsProblem();
            return Optional.of(
                    "it is restarted by stops, and AWS does not promise to drain a stopped task from its load balancer first, so requests may fail; a redeploy drains it"
                            + (unread == null
                                    ? ""
                                    : ". Each replacement is given 3m, since its target health can't be read (" + unread
                                            + ")"));
        }
        return Remedies.wouldRedeploy(secret.options(), judged)
                ? againstRedeploy(judged, secret.options().maxUnavailable().of(judged.desired()))
                        .map(why -> "it won't be restarted: " + why + "; " + REDEPLOY_ADVICE)
                : Optional.empty();
    }

    /**
     * Whether it takes down a task that only a load balancer calls unhealthy. A load balancer with no healthy target sends
     * requests to all of them, so such tasks are replaced no faster than {@code max-unavailable} allows.
     */
    private static boolean mayStillServe(Remedy remedy, RuleInput input) {
        return input.replacedBy(remedy).anyMatch(task -> task.task().health() != Task.Health.UNHEALTHY);
    }

    private static Optional<String> againstRedeploy(JudgedService judged, int allowed) {
        Service service = judged.service();
        return service != null && service.counts().floor() == 0 && judged.desired() > allowed
                ? Optional.of("its minimumHealthyPercent is 0, so ECS could stop every task at once")
                : Optional.empty();
    }
}
