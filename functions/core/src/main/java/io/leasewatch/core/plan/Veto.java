package io.leasewatch.core.plan;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One named reason to hold a remedy. */
public interface Veto {
    /** What {@code heldBy} says. */
    String name();

    Optional<Hold> check(Remedy remedy, Situation situation);

    /** Whether it gives way at the act-by time, and to an operator's expedite. */
    default boolean yields() {
        return false;
    }

    default Optional<Hold> hold(@Nullable Instant until, String why, String advice) {
        return Optional.of(new Hold(name(), until, why, advice));
    }

    /** In the order of asking: first what needs a person, then what needs only time. */
    static List<Veto> all() {
        return List.of(
                new BadConfig(),
                new NotDue(),
                new AwaitingSync(),
                new AwaitingRender(),
                new Paused(),
                new Unsupported(),
                new FloatingImage(),
                new NoRoute(),
                new ReloadFailed(),
                new InProgress(),
                new Breaker(),
                new SourceUnavailable(),
                new Deploying(),
                new Protected(),
                new Starting(),
                new OutsideWindow(),
                new HealthFloor(),
                new Canary(),
                new Group(),
                new Budget(),
                new Settling());
    }
}
