package io.leasewatch.core.restart;

import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Call;
import io.leasewatch.core.state.Claim;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Stops as many tasks at a time as {@code max-unavailable} allows, and leaves it to ECS to replace them. */
final class PacedStops implements RestartMethod {
    @Override
    public Action action() {
        return Action.STOP;
    }

    @Override
    public boolean deploys() {
        return false;
    }

    @Override
    public boolean stopsFirst() {
        return true;
    }

    @Override
    public Optional<String> obstacle(JudgedService service) {
        return Optional.empty();
    }

    @Override
    public int mostTasks(JudgedService service) {
        return Claim.MOST_CALLS;
    }

    @Override
    public int tasksARound(JudgedService service, Options options) {
        return Math.min(mostTasks(service), options.maxUnavailable().of(service.desired()));
    }

    @Override
    public List<Call> calls(List<String> taskArns) {
        return taskArns.stream().map(arn -> new Call(arn, null, null, null)).toList();
    }

    @Override
    public Effect effect(Call call, Claim claim, JudgedService service) {
        if (service.observed().tasks().stream()
                .anyMatch(task -> task.task().arn().equals(call.taskArn()))) {
            return Effect.ABSENT;
        }
        return service.observed().complete() ? Effect.SEEN : Effect.UNKNOWN;
    }

    @Override
    public List<String> retired(Claim claim, List<Call> issued) {
        return issued.stream()
                .map(call -> Objects.requireNonNull(call.taskArn()))
                .toList();
    }
}
