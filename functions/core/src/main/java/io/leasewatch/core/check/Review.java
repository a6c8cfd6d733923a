package io.leasewatch.core.check;

import io.leasewatch.core.alert.Alerts;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.finding.Verdict;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.rollout.RestartRounds;
import io.leasewatch.core.rollout.Trials;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.Failures;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.verify.Verification;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Brings a service's state up to date with a new look at it, before anything is planned. */
public final class Review {

    private Review() {}

    /** @param lookedAt when the look began. A claim's timeouts are judged by this, since ECS may have been read that early */
    public static ServiceState review(
            ServiceState before, JudgedService judged, List<Control> controls, Instant lookedAt, EventStamp stamp) {
        if (judged.observed().gone() && !mayBeLag(before, judged, lookedAt)) {
            ServiceState gone = withoutItsTasks(before, Event.Closure.GONE, stamp);
            // A halt outlasts its service, and so may the page about it.
            return gone.trials().isEmpty()
                    ? Alerts.ended(gone, Event.Closure.GONE, stamp)
                    : gone.withRisk(before.risk());
        }
        ServiceState state =
                Verification.ofClaim(reset(before, controls), judged, controls, new EventStamp(lookedAt, stamp.by()));

        if (judged.steady() || Trials.noWorseThanBefore(state, judged)) {
            state = state.withFailures(state.failures().withUnsettled(false));
        }
        state = Verification.ofFindings(state, judged, stamp);
        state = Trials.reviewed(state, judged, before.claim(), stamp);
        state = RestartRounds.reviewed(state, before.claim(), stamp.now());
        return state.withFailures(recovered(state, judged))
                .withRestarts(state.restarts().withGroups(groups(state, judged)))
                .withTrustedReloads(stillTrusted(state))
                .withLeaseHabits(judged.habits().grants(), judged.habits().margins());
    }

    /** The state of a service that no sweep will see again: the events that close its findings and its page, and any change that it has halted. */
    public static ServiceState forgotten(ServiceState state, Event.Closure outcome, EventStamp stamp) {
        return Alerts.ended(withoutItsTasks(state, outcome, stamp), outcome, stamp);
    }

    private static ServiceState withoutItsTasks(ServiceState state, Event.Closure outcome, EventStamp stamp) {
        return Verification.ofGoneService(state, outcome, stamp)
                .withTrials(Trials.failuresOf(state, stamp.now()), null)
                .withAlert(state.alert());
    }

    /** ECS can briefly omit a service. While a claim of ours is open, that is not taken to mean that it was deleted. */
    private static boolean mayBeLag(ServiceState state, JudgedService judged, Instant now) {
        Claim claim = state.claim();
        return judged.service() == null
                && !judged.id().standalone()
                && claim != null
                && !Times.reached(claim.verifyBy(), now);
    }

    private static ServiceState reset(ServiceState state, List<Control> controls) {
        Control reset = Control.inForce(controls, Control.Kind.RESET, state.id(), Instant.MIN)
                .orElse(null);
        if (reset == null || Times.reached(reset.at(), Objects.requireNonNullElse(state.resetAt(), Instant.MIN))) {
            return state;
        }
        return Trials.abandoned(state)
                .withRestarts(state.restarts().withRounds(List.of()))
                .withFailures(Failures.NONE)
                .withResetAt(reset.at());
    }

    /** Forgets the failures of findings that have closed, and of tasks that are fresh or gone. */
    private static Failures recovered(ServiceState state, JudgedService judged) {
        Failures failures = state.failures();
        Map<FindingKey, Integer> attempts = new TreeMap<>(failures.attempts());
        attempts.keySet()
                .retainAll(state.findings().stream()
                        .map(ServiceState.OpenFinding::key)
                        .collect(Collectors.toSet()));
        Map<String, Failures.ReloadFailure> reloads = new TreeMap<>(failures.reloads());
        if (judged.observed().complete()) {
            reloads.keySet()
                    .retainAll(judged.tasks().stream()
                            .filter(task ->
                                    task.stale() || task.findings().stream().anyMatch(Finding::sourceUnavailable))
                            .map(task -> task.task().arn())
                            .collect(Collectors.toSet()));
        }
        return new Failures(attempts, failures.unsettled(), reloads, allFresh(state) ? null : failures.harm());
    }

    private static Set<String> groups(ServiceState state, JudgedService judged) {
        Set<String> groups = new TreeSet<>(Options.groups(judged.options()));
        // A service whose tasks are all down or starting, or were not all seen, is still in its groups.
        if (!judged.observed().complete()
                || judged.observed().tasks().stream()
                        .allMatch(task ->
                                task.policy().optedIn() && task.secrets().isEmpty())) {
            groups.addAll(state.restarts().groups());
        }
        return groups;
    }

    private static Set<String> stillTrusted(ServiceState state) {
        Set<String> trusted = new LinkedHashSet<>(state.trustedReloads());
        if (allFresh(state)) {
            trusted.removeIf(fingerprint -> fingerprint.startsWith(Remedy.TRUSTED_ONCE));
        }
        return trusted;
    }

    private static boolean allFresh(ServiceState state) {
        return state.claim() == null
                && state.findings().stream().noneMatch(open -> open.reason().verdict() == Verdict.STALE);
    }
}
