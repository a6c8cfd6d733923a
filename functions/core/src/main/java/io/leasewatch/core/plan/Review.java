package io.leasewatch.core.plan;

import io.leasewatch.core.judge.Finding;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.Verdict;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.Learned;
import io.leasewatch.core.state.Moment;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Setbacks;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Brings a service's state up to date with a new look at it, before anything is planned. */
public final class Review {
    /** Marks trust in a command that lasts only until the service is fresh again. */
    static final String ONCE = "once:";

    private Review() {}

    /** @param lookedAt when the look began; it shows nothing of a claim's later course, however long it took */
    public static ServiceState review(
            ServiceState before, JudgedService judged, List<Control> controls, Instant lookedAt, Moment moment) {
        if (judged.observed().gone() && !mayBeLag(before, judged, lookedAt)) {
            return forgotten(before, moment);
        }
        ServiceState state = reset(before, controls);
        Claim claim = state.claim();
        if (claim != null) {
            var look = new Moment(lookedAt, moment.by());
            state = claim.action().replacesTasks()
                    ? new RestartCheck(judged, claim, look).settle(state)
                    : new ReloadCheck(judged, claim, look).settle(state);
        }
        if (judged.steady()) {
            state = state.withSetbacks(state.setbacks().withUnsettled(false));
        }
        state = OpenFindings.update(state, judged, moment);
        return state.withSetbacks(recovered(state, judged)).withLearned(learned(state, judged));
    }

    /** What is left of a service that is gone: the news that its findings have closed. */
    public static ServiceState forgotten(ServiceState state, Moment moment) {
        Stream<Event> closed = state.findings().stream().map(open -> OpenFindings.closed(open, state.id(), moment));
        return ServiceState.empty(state.id())
                .withUnsent(Stream.concat(state.unsent().stream(), closed).toList());
    }

    /** One "missing" from ECS is no proof that a service has been deleted under a restart. */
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
        Map<String, Learned.Trial> trials = new TreeMap<>(state.learned().trials());
        trials.values().removeIf(trial -> !trial.proven());
        return state.withSetbacks(Setbacks.NONE)
                .withLearned(state.learned().withTrials(trials))
                .withResetAt(reset.at());
    }

    /** Forgets the setbacks of findings that have closed, and of tasks that are fresh or gone. */
    private static Setbacks recovered(ServiceState state, JudgedService judged) {
        Setbacks setbacks = state.setbacks();
        Map<String, Integer> attempts = new TreeMap<>(setbacks.attempts());
        attempts.keySet()
                .retainAll(state.findings().stream()
                        .map(ServiceState.OpenFinding::key)
                        .collect(Collectors.toSet()));
        Map<String, Setbacks.Trouble> troubles = new TreeMap<>(setbacks.troubles());
        if (judged.observed().complete()) {
            troubles.keySet()
                    .retainAll(judged.tasks().stream()
                            .filter(task ->
                                    task.stale() || task.findings().stream().anyMatch(Finding::sourceUnavailable))
                            .map(task -> task.task().arn())
                            .collect(Collectors.toSet()));
        }
        return new Setbacks(attempts, setbacks.unsettled(), troubles, allFresh(state) ? null : setbacks.harm());
    }

    private static Learned learned(ServiceState state, JudgedService judged) {
        Learned learned = state.learned();
        Set<String> groups = new TreeSet<>(Options.groups(judged.options()));
        // A service whose tasks are all down, or were not all seen, is still in its groups.
        if (!judged.observed().complete() || judged.observed().tasks().isEmpty()) {
            groups.addAll(learned.groups());
        }
        Map<String, Learned.Trial> trials = new TreeMap<>(learned.trials());
        if (state.claim() == null && judged.steady() && !judged.tasks().isEmpty()) {
            trials.replaceAll(
                    (source, trial) -> new Learned.Trial(trial.version(), trial.proven() || freshWith(source, judged)));
        } else if (judged.observed().complete() && judged.desired() == 0) {
            trials.values().removeIf(trial -> !trial.proven());
        }
        Set<String> trusted = new LinkedHashSet<>(learned.trusted());
        if (allFresh(state)) {
            trusted.removeIf(fingerprint -> fingerprint.startsWith(ONCE));
        }
        return new Learned(groups, learned.rollout(), judged.grants(), trials, trusted);
    }

    private static boolean freshWith(String source, JudgedService judged) {
        return judged.findings()
                .noneMatch(finding -> finding.sourceUnavailable()
                        || (finding.change() != null
                                && finding.change().source().equals(source)));
    }

    private static boolean allFresh(ServiceState state) {
        return state.claim() == null
                && state.findings().stream().noneMatch(open -> open.reason().verdict() == Verdict.STALE);
    }
}
