package io.leasewatch.core.wake;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.finding.Expiry;
import io.leasewatch.core.plan.Decision;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.rollout.Trials;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.ServiceState;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When a service is worth another look, before the next scheduled sweep would give it one. */
public final class NextLook {
    private static final Duration ROLLOUT_POLL = Duration.ofSeconds(10);

    /** A wake-up comes a second later than it is asked for, so a chain of 12 just lasts until the next scheduled sweep. */
    private static final Duration QUEUE_POLL = Duration.ofSeconds(4);

    private static final Duration RESULT_POLL = Duration.ofSeconds(3);

    private NextLook() {}

    /**
     * @param state as it stands after this sweep's calls
     * @param queued see {@link #anyWaitsForTheBudget}; the end of each restart is then worth seeing sooner */
    public static Optional<Instant> of(ServicePlan plan, ServiceState state, boolean queued, Instant now) {
        Claim claim = state.claim();
        // A surge that waits for its owner may do so for days.
        if (claim != null && (claim.surge() == null || !claim.surge().told())) {
            Duration rollout = queued ? QUEUE_POLL : ROLLOUT_POLL;
            return Optional.of(now.plus(claim.action().replacesTasks() ? rollout : RESULT_POLL));
        }
        Stream<@Nullable Instant> holds = plan.decisions().values().stream()
                .map(Decision::hold)
                .filter(Objects::nonNull)
                .map(hold -> hold.lookAgainAfter() == null ? hold.until() : now.plus(hold.lookAgainAfter()));
        Stream<@Nullable Instant> expiries = plan.reviewed().judged().tasks().stream()
                .flatMap(task -> task.secrets().stream())
                .flatMap(secret -> secret.checks().stream())
                .map(CredentialCheck::expiry)
                .filter(Objects::nonNull)
                .map(Expiry::lookAgainAt);
        Instant soakEnd = Trials.soakEnd(state, plan.reviewed().judged());
        return Stream.concat(Stream.concat(holds, expiries), Stream.ofNullable(soakEnd))
                .filter(Objects::nonNull)
                // What was still ahead when the plan was made may have passed by now, and nothing has acted on it.
                .filter(plan.input().now()::isBefore)
                .min(Comparator.naturalOrder());
    }

    public static boolean anyWaitsForTheBudget(List<ServicePlan> plans) {
        return plans.stream()
                .flatMap(plan -> plan.decisions().values().stream())
                .map(Decision::hold)
                .anyMatch(hold -> hold != null && hold.kind() == SafetyRule.Kind.FOR_A_SLOT);
    }
}
