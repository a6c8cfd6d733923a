package io.leasewatch.core.plan.rule;

import io.leasewatch.core.plan.AwaitingRender;
import io.leasewatch.core.plan.SafetyRule;
import java.util.List;

/** The safety rules that leasewatch ships. */
public final class SafetyRules {
    private SafetyRules() {}

    /** The first safety rule that holds a remedy is the one reported, so those that need a person come before those that need only time. */
    public static List<SafetyRule> inOrder() {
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
