package io.leasewatch.core.plan;

import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.state.ServiceState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One named reason to hold a remedy. A safety rule is a pure function of its arguments. */
public interface SafetyRule {
    /** What a hold means for the task, which decides whether and when a person is told. */
    enum Kind {
        /** The remedy is not needed yet. Any other hold on the task is reported in its place. */
        DEFERRED,
        /** The wait is part of the plan, and ends by itself before any harm is done. */
        PLANNED,
        /** The task waits for a remedy of ours that is under way. It is at risk only when its credential ends. */
        QUEUED,
        /** Like {@link #BLOCKED}, but it waits for other services, so it is looked at again whenever one may be done. */
        IN_LINE,
        /** Like {@link #IN_LINE}, and the end of any other restart lets it go. */
        FOR_A_SLOT,
        /** Something outside leasewatch has to change. The task is at risk at its act-by time, or after an hour. */
        BLOCKED,
        /** Like {@link #BLOCKED}, because the stack is in observe mode. */
        OBSERVING,
        /** Like {@link #BLOCKED}, but the task's labels can't be read, so no remedy is named either. */
        MISCONFIGURED,
        /** Going on would do harm, and a person is needed at once. */
        ALARM
    }

    /** What {@code heldBy} says. */
    String name();

    Optional<Hold> check(Remedy remedy, RuleInput input);

    default Kind kind() {
        return Kind.BLOCKED;
    }

    /** Whether it gives way at the act-by time, and to an operator's expedite. */
    default boolean yields() {
        return false;
    }

    /** How soon to look again, for a hold that usually ends within seconds and has no known end. */
    default @Nullable Duration lookAgainAfter() {
        return null;
    }

    /**
     * The facts that {@link #check} reads for this remedy. They are fetched only if no earlier safety rule holds it. A fact
     * that could not be fetched is absent from {@link ReviewedService#facts}.
     */
    default List<Fact<?>> needs(Remedy remedy, RuleInput input) {
        return List.of();
    }

    /** False if a hold on this remedy would end by itself, with no person's help. */
    default boolean holdsForGood(Remedy remedy, RuleInput input) {
        return true;
    }

    /** Says, while a secret may still be fresh, that this safety rule will hold its remedy. */
    default Optional<String> warning(
            JudgedTask task, SecretPolicy secret, ReviewedService reviewed, Settings settings) {
        return Optional.empty();
    }

    /** The facts that make a {@link #warning} exact. Only an audit fetches them for a task that is fresh. */
    default List<Fact<?>> needsForWarning(JudgedTask task, SecretPolicy secret, ReviewedService reviewed) {
        return List.of();
    }

    /** Since when it has held the service, if the last sweep stored it as the rule that does. */
    default Optional<Instant> holdingSince(ServiceState state) {
        return Optional.ofNullable(state.held())
                .filter(held -> held.by().equals(name()))
                .map(ServiceState.Held::since);
    }

    default Optional<Hold> hold(@Nullable Instant until, String why, String advice) {
        return Optional.of(new Hold(name(), until, why, advice, kind(), lookAgainAfter()));
    }
}
