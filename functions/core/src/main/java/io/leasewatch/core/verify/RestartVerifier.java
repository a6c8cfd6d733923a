package io.leasewatch.core.verify;

import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.restart.NewTasks;
import io.leasewatch.core.restart.RestartMethod;
import io.leasewatch.core.restart.RestartMethods;
import io.leasewatch.core.state.Call;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Sees whether a restart has worked, by looking at the tasks. A call that succeeded proves nothing. */
record RestartVerifier(JudgedService judged, Claim claim, EventStamp stamp) {

    static ServiceState verify(ServiceState before, JudgedService judged, List<Control> controls, EventStamp stamp) {
        var verifier = new RestartVerifier(judged, Objects.requireNonNull(before.claim()), stamp);
        ServiceState state = verifier.withOutcomesSeenInEcs(before);
        Claim claim = verifier.method().advanced(state, judged, controls, stamp.now());
        return verifier.method().hasStepsLeft(claim, judged, stamp.now())
                ? state.withClaim(claim)
                : new RestartVerifier(judged, claim, stamp).concluded(state.withClaim(claim));
    }

    private ServiceState concluded(ServiceState state) {
        List<Call> calls = claim.calls();
        if (calls.stream().anyMatch(this::inDoubt) && !Times.reached(claim.verifyBy(), stamp.now())) {
            return state;
        }
        List<Call> issued = calls.stream()
                .filter(call -> call.is(Outcome.Status.DELIVERED) || inDoubt(call))
                .toList();
        if (issued.isEmpty()) {
            boolean refused = calls.stream().anyMatch(call -> call.is(Outcome.Status.FAILED));
            return Attempts.counted(state, claim, refused ? claim.goal().findingKeys() : Set.of(), stamp);
        }
        Optional<RestartMethod.Failure> calledOff = method().calledOff(claim);
        if (calledOff.isPresent()) {
            return failed(state, calledOff.get());
        }
        List<String> targets = method().retired(claim, issued);
        boolean replaced = judged.observed().complete() && targets.stream().noneMatch(this::listed);
        boolean recovered = judged.id().standalone()
                || (judged.service() != null
                        && !judged.deploying()
                        && judged.healthy().size() >= expectedHealthy(targets));
        if (replaced && recovered) {
            return judgeReplacements(state, targets);
        }
        return failure(replaced)
                .map(why -> failed(state, new RestartMethod.Failure(why, true)))
                .orElse(state);
    }

    private ServiceState failed(ServiceState state, RestartMethod.Failure failure) {
        return Attempts.failed(
                state.withFailures(state.failures().withUnsettled(!judged.steady())),
                claim,
                failure.counts() ? claim.goal().findingKeys() : Set.of(),
                failure.why(),
                stamp);
    }

    /** A call with no known outcome has happened if its effect can be seen. */
    private ServiceState withOutcomesSeenInEcs(ServiceState state) {
        Map<Integer, Outcome> seen = new HashMap<>();
        for (int i = 0; i < claim.calls().size(); i++) {
            Call call = claim.calls().get(i);
            if (call.unanswered() && effect(call) == RestartMethod.Effect.SEEN) {
                seen.put(i, Outcome.exited(0, ""));
            }
        }
        return Outcomes.record(state, seen, stamp);
    }

    /** Whether a call with no known outcome may still take effect. It can't once its time is up and ECS shows no effect. */
    private boolean inDoubt(Call call) {
        return call.unanswered()
                && !(effect(call) == RestartMethod.Effect.ABSENT && Times.reached(claim.answerBy(), stamp.now()));
    }

    private RestartMethod.Effect effect(Call call) {
        return method().effect(call, claim, judged);
    }

    private RestartMethod method() {
        return RestartMethods.of(claim.action());
    }

    private boolean listed(String arn) {
        return judged.observed().tasks().stream()
                .anyMatch(task -> task.task().arn().equals(arn));
    }

    /** How many healthy tasks to wait for: fewer if the service was scaled in, or an unhealthy task's stop never went out. */
    private long expectedHealthy(List<String> targets) {
        long leftUnhealthy = claim.goal().targets().stream()
                .filter(arn -> !targets.contains(arn) && !judged.healthy().contains(arn))
                .count();
        return Math.min(judged.desired(), Math.max(1, claim.goal().healthy() - leftUnhealthy));
    }

    private Optional<String> failure(boolean replaced) {
        Optional<String> early = method().failure(claim, judged, stamp.now());
        if (early.isPresent() || !Times.reached(claim.verifyBy(), stamp.now())) {
            return early;
        }
        String waited = " after " + Times.format(Duration.between(claim.at(), stamp.now()));
        return Optional.of(
                (replaced ? "the replacements are not all healthy" : "an old task is still running") + waited);
    }

    private ServiceState judgeReplacements(ServiceState state, List<String> targets) {
        Instant now = stamp.now();
        NewTasks born = NewTasks.of(claim, judged);
        Set<FindingKey> stale = born.staleFindings(now);
        if (!stale.isEmpty()) {
            return Attempts.failed(
                    state, claim, stale, "a replacement is stale too: " + Words.list(new TreeSet<>(stale)), stamp);
        }
        if (born.unchecked(now)) {
            return Times.reached(claim.verifyBy(), now)
                    ? Attempts.failed(
                            state,
                            claim,
                            Set.of(),
                            "the tasks were replaced, but what the new ones hold is not known",
                            stamp)
                    : state;
        }
        Duration took = Duration.between(claim.at(), now);
        // With no replacement, as after a scale-in, there was no rollout to time.
        ServiceState timed = born.tasks().isEmpty()
                ? state
                : state.withRestarts(
                        state.restarts().withRollout(rollout(state.restarts().rollout(), born.tasks(), took)));
        return Attempts.verified(timed, claim, targets, "replaced within " + Times.format(took), stamp);
    }

    /**
     * A slower rollout counts at once, and a faster one lowers the figure by a quarter at most. A rollout that ended while no
     * sweep was running is timed by when its tasks started: the gap would otherwise count as rollout time.
     */
    private Duration rollout(@Nullable Duration before, List<JudgedTask> born, Duration took) {
        Duration measured = took;
        if (Times.reached(claim.verifyBy(), stamp.now())) {
            measured = born.stream()
                    .map(task -> Duration.between(claim.at(), task.task().runningSince()))
                    .reduce(Duration.ZERO, Times::max);
        }
        return Duration.ofSeconds((before == null
                        ? measured
                        : Times.max(measured, before.multipliedBy(3).dividedBy(4)))
                .toSeconds());
    }
}
