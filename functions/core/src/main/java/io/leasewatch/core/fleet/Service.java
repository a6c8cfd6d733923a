package io.leasewatch.core.fleet;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One service as ECS describes it.
 *
 * @param active false once it has been deleted
 * @param rolling whether ECS itself deploys it; CodeDeploy and external controllers take no forced deployment
 * @param balanced whether a load balancer checks its tasks
 * @param healthGrace how long ECS ignores a new task's failed checks
 * @param targetGroups those in which its tasks may be targets; a Classic Load Balancer has none
 */
public record Service(
        boolean active,
        boolean rolling,
        boolean daemon,
        Counts counts,
        boolean balanced,
        Duration healthGrace,
        Map<String, String> tags,
        List<Deployment> deployments,
        Strategy strategy,
        List<TargetGroup> targetGroups) {
    /** Within this time, a target group with default settings has passed or failed a new task, and ECS has stopped one that failed. */
    private static final Duration BALANCERS_VERDICT = Duration.ofMinutes(3);

    /** Task counts, and the percentages of the desired count that bound a deployment. */
    public record Counts(int desired, int running, int minimumPercent, int maximumPercent) {
        /** The fewest healthy tasks that ECS keeps during a deployment. It rounds up. */
        public int floor() {
            return (desired * minimumPercent + 99) / 100;
        }

        /** The most tasks that ECS runs during a deployment. It rounds down. */
        public int ceiling() {
            return desired * maximumPercent / 100;
        }

        /** How many tasks may be added. */
        public int room() {
            return ceiling() - desired;
        }
    }

    public record Deployment(
            String id,
            boolean primary,
            Rollout rollout,
            @Nullable String definitionArn) {}

    public enum Rollout {
        IN_PROGRESS,
        /** Also when ECS states nothing, as for other controllers. */
        COMPLETED,
        FAILED
    }

    /** Whether the task is too new for a load balancer, if there is one, to be sure to have checked it. */
    public boolean awaitsBalancer(Task task, Instant now) {
        return balanced && now.isBefore(task.runningSince().plus(healthGrace).plus(BALANCERS_VERDICT));
    }

    public Optional<Deployment> primary() {
        return deployments.stream().filter(Deployment::primary).findFirst();
    }

    public @Nullable String primaryId() {
        return primary().map(Deployment::id).orElse(null);
    }

    /** A circuit breaker or a deployment alarm has failed the deployment, and ECS launches no more tasks. */
    public boolean halted() {
        return primary()
                .filter(deployment -> deployment.rollout() == Rollout.FAILED)
                .isPresent();
    }

    public boolean deploying() {
        return !halted()
                && (deployments.size() > 1
                        || deployments.stream().anyMatch(deployment -> deployment.rollout() == Rollout.IN_PROGRESS));
    }
}
