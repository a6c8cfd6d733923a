package io.leasewatch.core.state;

import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.source.Change;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A remedy that a sweep has decided on. The claim is stored before its first call, and no call is ever made twice.
 *
 * @param answerBy after this time, a call that has no outcome can no longer be in flight
 * @param verifyBy when to stop waiting for the remedy to take effect
 * @param surge present only in the claim of a surge
 */
public record Claim(
        Action action,
        Instant at,
        Instant answerBy,
        Instant verifyBy,
        Goal goal,
        List<Call> calls,
        @Nullable SurgeState surge) {
    /** The most sources of rendered files that one claim holds. */
    public static final int MOST_SOURCES = 200;

    /** The most tasks that one claim stops or reloads. */
    public static final int MOST_CALLS = 20;

    /** The most tasks that one claim names. */
    public static final int MOST_TARGETS = 50;

    /**
     * What the remedy should achieve.
     *
     * @param targets the tasks to be fixed; for a large redeploy, some of them
     * @param findings by secret, the reasons for the findings that it should close
     * @param healthy how many healthy tasks the service should have afterwards
     * @param disrupts false if it takes down only tasks that are unhealthy already
     * @param sources some of the sources of its secrets, for its events
     */
    public record Goal(
            List<String> targets,
            Map<String, Set<Reason>> findings,
            Set<Change> changes,
            int attempt,
            @Nullable String priorDeployment,
            int healthy,
            boolean disrupts,
            @Nullable Probe probe,

            List<String> sources) {
        /** A claim is stored in its service's item, which DynamoDB limits to 400 KB. */
        public static final int MOST_CHANGES = 40;

        public Goal {
            sources = Objects.requireNonNullElse(sources, List.of());
        }

        public Set<FindingKey> findingKeys() {
            Set<FindingKey> keys = new TreeSet<>();
            findings.forEach((secret, reasons) -> reasons.forEach(reason -> keys.add(new FindingKey(secret, reason))));
            return keys;
        }
    }

    /**
     * The first use of a command. It goes to one task, which must stay healthy for a while before the other tasks get
     * it.
     */
    public record Probe(String fingerprint, Duration watch) {}

    /** Whether it takes a place in the budget. A surge gives that up once it has lowered the count, with its new tasks healthy,
     * unless it may need another round.
     */
    public boolean disrupts() {
        return goal.disrupts()
                && (surge == null
                        || surge.settledAt() == null
                        || surge.undo() != null
                        || surge.to() < 2 * surge.from());
    }

    /** Whether a call may never have gone out, or a surge was never begun or can't be ended. */
    public boolean stalled() {
        return calls.stream().anyMatch(Call::unanswered)
                || (surge != null && (surge.told() || !calls.get(0).is(Outcome.Status.DELIVERED)));
    }

    /** Whether it replaces or reloads this task, and has not been called off. */
    public boolean reaches(Task task) {
        return (surge == null || surge.undo() == null)
                && (goal.targets().contains(task.arn())
                        || (action == Action.REDEPLOY && task.createdAt().isBefore(at)));
    }

    /** It changes each time that a sweep is about to make calls under this claim. */
    public Instant lastAnswerBy() {
        SurgeState.Step step = surge == null ? null : surge.step();
        return step == null ? answerBy : step.answerBy();
    }

    public Claim withCalls(List<Call> updated) {
        return new Claim(action, at, answerBy, verifyBy, goal, updated, surge);
    }

    public Claim withSurge(SurgeState updated) {
        return new Claim(action, at, answerBy, verifyBy, goal, calls, updated);
    }
}
