package io.leasewatch.core.restart;

import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.SurgeState;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The calls that bring a surge up to date, in the order in which they are made. They are worked out from what ECS shows, so any
 * sweep can go on where another stopped.
 *
 * @param protect the tasks to protect, or whose protection is to be renewed
 * @param release the tasks whose protection is to be lifted
 * @param retiring the tasks that should go when the count is lowered
 * @param kept when those of our protections end that it leaves as they are
 */
public record SurgeStep(
        List<String> protect, List<String> release, boolean lowers, List<String> retiring, Set<Instant> kept) {
    /** Protection holds up the owner's deployments, so it is brief, and lapses by itself if no sweep lifts it. */
    public static final Duration PROTECTION = Duration.ofMinutes(5);

    /** A protection is renewed once it has no more than this left, which covers two slow sweeps. */
    private static final Duration RENEWAL = Duration.ofMinutes(3);

    /** Whether a sweep may take a step now. If so, it reads the tasks' protection for {@link #next}. */
    public static boolean possible(Claim claim, JudgedService judged, Instant now) {
        return judged.observed().complete()
                && SurgeProgress.of(claim, judged, now)
                        .filter(progress ->
                                progress.raised() || progress.surge().settledAt() != null)
                        .filter(progress -> !waitsForTheLast(progress.surge(), now))
                        .isPresent();
    }

    /** A lowering that got no reply may still land, and a call that was refused is not worth repeating every few seconds. */
    private static boolean waitsForTheLast(SurgeState surge, Instant now) {
        SurgeState.Step last = surge.step();
        if (last == null || Times.reached(last.answerBy(), now)) {
            return false;
        }
        Outcome.Status status =
                last.outcome() == null ? Outcome.Status.UNKNOWN : last.outcome().status();
        return status == Outcome.Status.FAILED
                || (status == Outcome.Status.UNKNOWN && last.lowers() && surge.settledAt() == null);
    }

    /**
     * What goes before the raise. Auto scaling may lower the count at any time, and must not then take a task that works in
     * place of one that is starting.
     *
     * @param protections by task ARN, when each scale-in protection ends
     */
    public static SurgeStep first(Claim claim, JudgedService judged, Map<String, Instant> protections, Instant now) {
        SurgeProgress progress = SurgeProgress.of(claim, judged, now).orElseThrow();
        return keeping(progress, progress.byWorth(false), false, protections);
    }

    /** Only for a surge whose next step is {@link #possible}. */
    public static SurgeStep next(Claim claim, JudgedService judged, Map<String, Instant> protections, Instant now) {
        SurgeProgress progress = SurgeProgress.of(claim, judged, now).orElseThrow();
        SurgeState surge = progress.surge();
        if (!progress.raised()) {
            return keeping(
                    progress,
                    progress.scalingIn() ? progress.byWorth(surge.undo() == null) : List.of(),
                    false,
                    protections);
        }
        if (progress.service().deploying()) {
            // The tasks that are protected stay so until ECS has scaled in, and the next step frees the deployment.
            return new SurgeStep(List.of(), List.of(), true, List.of(), surge.protectedUntil());
        }
        boolean ready = progress.ready();
        return keeping(progress, progress.byWorth(ready), ready || surge.undo() != null, protections);
    }

    /** A protection that is not ours is never renewed or lifted: either would overwrite what the app asked for. */
    private static SurgeStep keeping(
            SurgeProgress progress, List<Task> byWorth, boolean lowers, Map<String, Instant> protections) {
        Set<Instant> ours = progress.surge().protectedUntil();
        int count = progress.lastingCount();
        Set<String> staying = byWorth.stream()
                .limit(count)
                .filter(Task::running)
                .map(Task::arn)
                .collect(Collectors.toCollection(TreeSet::new));
        Instant renewBy = progress.now().plus(RENEWAL);
        List<String> protect = staying.stream()
                .filter(arn -> Optional.ofNullable(protections.get(arn))
                        .map(end -> ours.contains(end) && !end.isAfter(renewBy))
                        .orElse(true))
                .toList();
        List<String> release = protections.keySet().stream()
                .filter(arn -> !staying.contains(arn) && ours.contains(protections.get(arn)))
                .sorted()
                .toList();
        Set<Instant> kept = staying.stream()
                .flatMap(arn -> Stream.ofNullable(protections.get(arn)))
                .filter(end -> ours.contains(end) && end.isAfter(renewBy))
                .collect(Collectors.toCollection(TreeSet::new));
        return new SurgeStep(
                protect,
                release,
                lowers,
                byWorth.stream()
                        .skip(count)
                        .limit(Claim.MOST_TARGETS)
                        .map(Task::arn)
                        .toList(),
                kept);
    }

    public boolean makesCalls() {
        return lowers || !protect.isEmpty() || !release.isEmpty();
    }

    /** The record to store before the calls are made. */
    public SurgeState claimed(SurgeState surge, Instant answerBy) {
        return (lowers ? surge.withRetiring(retiring) : surge).withStep(new SurgeState.Step(answerBy, lowers, null));
    }

    /**
     * The record with the protections that are ours after the calls.
     *
     * @param outcome that of the last call that was made
     * @param ends those of the protections that the calls set
     */
    public SurgeState protectedAfter(SurgeState surge, Outcome outcome, Set<Instant> ends, Instant now) {
        Set<Instant> earlier = outcome.status() == Outcome.Status.DELIVERED ? kept : surge.protectedUntil();
        return surge.withProtectedUntil(Stream.concat(earlier.stream(), ends.stream())
                .filter(now::isBefore)
                .collect(Collectors.toCollection(TreeSet::new)));
    }

    /** The record with the outcome of the step that it has claimed. */
    public static SurgeState answered(SurgeState surge, Outcome outcome, Instant now) {
        SurgeState.Step step = Objects.requireNonNull(surge.step());
        SurgeState next = surge.withStep(new SurgeState.Step(step.answerBy(), step.lowers(), outcome));
        return step.lowers() && outcome.status() == Outcome.Status.DELIVERED ? next.withSettledAt(now) : next;
    }
}
