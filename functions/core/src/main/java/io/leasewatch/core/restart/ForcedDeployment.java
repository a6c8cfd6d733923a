package io.leasewatch.core.restart;

import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Call;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Has ECS deploy the same task definition again. ECS paces the deployment, by the service's own percentages. */
final class ForcedDeployment implements RestartMethod {
    /** How long ECS may go on showing the deployment from before ours. */
    private static final Duration LAG = Duration.ofMinutes(5);

    @Override
    public Action action() {
        return Action.REDEPLOY;
    }

    @Override
    public boolean deploys() {
        return true;
    }

    @Override
    public boolean stopsFirst() {
        return false;
    }

    @Override
    public Optional<String> obstacle(JudgedService judged) {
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

    @Override
    public int mostTasks(JudgedService service) {
        return Integer.MAX_VALUE;
    }

    @Override
    public List<Call> calls(List<String> taskArns) {
        return List.of(new Call(null, null, null, null));
    }

    @Override
    public Effect effect(Call call, Claim claim, JudgedService judged) {
        Service service = judged.service();
        if (service == null) {
            return Effect.UNKNOWN;
        }
        return service.deploying() || !showsThePrior(service, claim) ? Effect.SEEN : Effect.ABSENT;
    }

    @Override
    public List<String> retired(Claim claim, List<Call> issued) {
        return claim.goal().targets();
    }

    @Override
    public Optional<String> failure(Claim claim, JudgedService judged, Instant now) {
        Service service = judged.service();
        if (service == null
                || (showsThePrior(service, claim) && !Times.reached(claim.at().plus(LAG), now))) {
            return Optional.empty();
        }
        if (service.halted()) {
            return Optional.of(
                    "ECS's circuit breaker or a deployment alarm stopped the deployment; see the service's events");
        }
        return showsThePrior(service, claim) && !service.deploying()
                ? Optional.of("the deployment was rolled back, or never began; see the service's events")
                : Optional.empty();
    }

    private static boolean showsThePrior(Service service, Claim claim) {
        return Objects.equals(service.primaryId(), claim.goal().priorDeployment());
    }
}
