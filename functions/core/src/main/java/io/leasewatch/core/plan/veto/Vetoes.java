package io.leasewatch.core.plan.veto;

import io.leasewatch.core.plan.Veto;
import java.util.List;

/** The vetoes that leasewatch ships. */
public final class Vetoes {
    private Vetoes() {}

    /** The first veto that holds a remedy is the one reported, so those that need a person come before those that need only time. */
    public static List<Veto> inOrder() {
        return List.of(
                new BadConfig(),
                new NotDue(),
                new AwaitingSync(),
                new AwaitingRender(),
                new Paused(),
                new Unsupported(),
                new NoRoute(),
                new ReloadFailed(),
                new InProgress(),
                new Halted(),
                new Breaker(),
                new MaxRestarts(),
                new SourceUnavailable(),
                new Deploying(),
                new FloatingImage(),
                new ImageMissing(),
                new ImageUnchecked(),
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
