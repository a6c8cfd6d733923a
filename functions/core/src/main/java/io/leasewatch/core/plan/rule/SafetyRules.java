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

    /** Those that say whether a redeploy would do harm, and so apply to one that we advise a person to make. */
    public static List<SafetyRule> againstHarm() {
        return List.of(
                new Unsupported(),
                new InProgress(),
                new Halted(),
                new SourceUnavailable(),
                new Deploying(),
                new FloatingImage(),
                new ImageMissing(),
                new HealthFloor());
    }

    /** Those that can tell, while a secret is still fresh, that its remedy will be held until a person steps in. */
    public static List<SafetyRule> lasting() {
        return List.of(
                new BadConfig(),
                new Paused(),
                new Unsupported(),
                new NoRoute(),
                new FloatingImage(),
                new ImageMissing(),
                new HealthFloor());
    }
}
