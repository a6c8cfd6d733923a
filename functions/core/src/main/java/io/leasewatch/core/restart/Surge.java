package io.leasewatch.core.restart;

import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Call;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.SurgeState;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Replaces tasks with no deployment: it raises the desired count, and lowers it again once the new tasks are healthy and
 * fresh. A scale-in picks its tasks by zone, so scale-in protection marks those that are to stay. {@link SurgeProgress} reads
 * how far it is, and {@link SurgeStep} says which calls come next.
 */
final class Surge implements RestartMethod {
    @Override
    public Action action() {
        return Action.SURGE;
    }

    @Override
    public boolean deploys() {
        return false;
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
        if (service != null && service.daemon()) {
            return Optional.of("a daemon has no desired count to raise");
        }
        return service != null && service.counts().room() < 1
                ? Optional.of("its maximumPercent leaves no room for another task")
                : Optional.empty();
    }

    @Override
    public int mostTasks(JudgedService judged) {
        Service service = judged.service();
        return service == null
                ? 1
                : Math.max(1, Math.min(Claim.MOST_TARGETS, service.counts().room()));
    }

    @Override
    public List<Call> calls(List<String> taskArns) {
        return List.of(new Call(null, null, null, null));
    }

    @Override
    public Claim begun(Claim claim, JudgedService judged) {
        Map<String, Set<String>> digests = new TreeMap<>();
        for (ObservedTask task : judged.observed().tasks()) {
            // The containers that ECS injects, and updates as it likes, are not in the definition.
            for (ContainerDefinition container : task.definition().containers()) {
                task.task()
                        .container(container.name())
                        .map(Task.Container::imageDigest)
                        .ifPresent(digest -> digests.computeIfAbsent(container.name(), unused -> new TreeSet<>())
                                .add(digest));
            }
        }
        return claim.withSurge(SurgeState.of(
                judged.desired(), judged.desired() + claim.goal().targets().size(), digests));
    }

    @Override
    public Effect effect(Call call, Claim claim, JudgedService judged) {
        if (judged.service() == null) {
            return Effect.UNKNOWN;
        }
        return judged.desired() == surge(claim).to() ? Effect.SEEN : Effect.ABSENT;
    }

    @Override
    public Claim advanced(ServiceState state, JudgedService judged, List<Control> controls, Instant now) {
        Claim claim = Objects.requireNonNull(state.claim());
        return SurgeProgress.of(claim, judged, now)
                .map(progress -> claim.withSurge(progress.advanced(state, controls)))
                .orElse(claim);
    }

    @Override
    public boolean hasStepsLeft(Claim claim, JudgedService judged, Instant now) {
        return SurgeProgress.of(claim, judged, now)
                .map(progress -> !progress.over())
                .orElse(true);
    }

    @Override
    public Optional<Failure> calledOff(Claim claim) {
        return Optional.ofNullable(surge(claim).undo()).map(undo -> new Failure(undo.why(), undo.failed()));
    }

    @Override
    public List<String> retired(Claim claim, List<Call> issued) {
        return surge(claim).retiring();
    }

    private static SurgeState surge(Claim claim) {
        return Objects.requireNonNull(claim.surge());
    }
}
