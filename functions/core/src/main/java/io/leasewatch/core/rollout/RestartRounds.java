package io.leasewatch.core.rollout;

import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.restart.RestartMethods;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.ServiceState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts a service's rounds of restarts in the last hour. A round replaces each task once: it is one forced deployment,
 * or as many stops or surges as that takes.
 */
public final class RestartRounds {
    private static final Duration HOUR = Duration.ofHours(1);

    private RestartRounds() {}

    /** The rounds of the last hour, oldest first. */
    public static List<Instant> of(ServiceState state, Instant now) {
        return state.restarts().rounds().stream()
                .filter(start -> now.isBefore(start.plus(HOUR)))
                .toList();
    }

    /** The lowest cap that any of the service's secrets sets. */
    public static int cap(JudgedService judged) {
        return judged.options().mapToInt(Options::maxRestarts).min().orElse(Options.DEFAULT_MAX_RESTARTS);
    }

    /** When there is room under the cap for another round. Empty if there is room now. */
    public static Optional<Instant> fullUntil(ServiceState state, JudgedService judged, Instant now) {
        List<Instant> rounds = of(state, now);
        int over = rounds.size() - cap(judged);
        return over < 0 ? Optional.empty() : Optional.of(rounds.get(over).plus(HOUR));
    }

    /** Whether this remedy would begin a round. One that replaces some tasks at a time does if its task is itself a replacement from the last one. */
    public static boolean begins(Action action, JudgedTask task, ServiceState state, Instant now) {
        List<Instant> rounds = of(state, now);
        return RestartMethods.deploys(action)
                || (action.replacesTasks()
                        && (rounds.isEmpty() || Symptoms.startedAfter(task.observed(), rounds.get(rounds.size() - 1))));
    }

    public static ServiceState begun(ServiceState state, Instant now) {
        return with(
                state, Stream.concat(of(state, now).stream(), Stream.of(now)).toList());
    }

    /** Forgets old rounds, and one whose claim has ended with none of its calls made. */
    public static ServiceState reviewed(ServiceState state, @Nullable Claim lastClaim, Instant now) {
        List<Instant> rounds = new ArrayList<>(of(state, now));
        if (lastClaim != null
                && state.claim() == null
                && lastClaim.calls().stream()
                        .allMatch(call -> call.is(Outcome.Status.NEVER_STARTED) || call.is(Outcome.Status.FAILED))) {
            rounds.remove(lastClaim.at());
        }
        return with(state, rounds);
    }

    private static ServiceState with(ServiceState state, List<Instant> rounds) {
        return state.withRestarts(state.restarts().withRounds(rounds));
    }
}
