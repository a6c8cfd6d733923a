package io.leasewatch.core.plan.rule;

import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import io.leasewatch.core.text.Times;
import java.util.Optional;

/** Holds a restart until a change in Vault has reached the copy that ECS injects: a new task would get the old value. */
final class AwaitingSync implements SafetyRule {
    @Override
    public String name() {
        return "awaiting-sync";
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        boolean nothingElseDue = remedy.all()
                .allMatch(secret ->
                        secret.awaitsSync() || (secret.deferrable() && !Times.reached(secret.actBy(), input.now())));
        return nothingElseDue && remedy.all().anyMatch(JudgedSecret::awaitsSync)
                ? hold(null, "until the synced copy has changed too", "check Vault's secrets sync for that path")
                : Optional.empty();
    }
}
