package io.leasewatch.core.plan.rule;

import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.Task;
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
        if (!remedy.method().stopsFirst()) {
            return Optional.empty();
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

    /** Unhealthy tasks come and go, and the service's percentages stay. */
    @Override
    public boolean holdsForGood(Remedy remedy, RuleInput input) {
        return remedy.deploys();
    }

    @Override
    public Optional<String> warning(JudgedTask task, SecretPolicy secret, ReviewedService reviewed, Settings settings) {
        JudgedService judged = reviewed.judged();
        int allowed = secret.options().maxUnavailable().of(judged.desired());
        return RestartChoice.of(task, secret.options(), reviewed).flatMap(choice -> {
            if (choice.method().deploys()) {
                return againstRedeploy(judged, allowed)
                        .map(why -> "it won't be restarted: " + why + "; " + REDEPLOY_ADVICE);
            }
            return choice.method().stopsFirst() ? againstStops(judged, allowed, choice.labelled()) : Optional.empty();
        });
    }

    private static Optional<String> againstStops(JudgedService judged, int allowed, boolean labelled) {
        if (judged.id().standalone()) {
            return Optional.of(
                    "leasewatch.restart=stop ends a standalone task, and nothing replaces it; remove that label unless you want this");
        }
        Service service = judged.service();
        if (service == null) {
            return Optional.empty();
        }
        String instead = labelled && service.counts().room() > 0
                ? "; remove leasewatch.restart to have new tasks started first"
                : "";
        if (judged.desired() <= allowed) {
            return Optional.of(
                    "it is restarted by stops, which leave it with no task until a replacement is up" + instead);
        }
        String unread = judged.observed().details().targetsProblem();
        return service.balanced()
                ? Optional.of(
                        "it is restarted by stops, and AWS does not promise to drain a stopped task from its load balancer first, so requests may fail"
                                + instead
                                + (unread == null
                                        ? ""
                                        : ". Each replacement is given 3m, since its target health can't be read ("
                                                + unread + ")"))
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
