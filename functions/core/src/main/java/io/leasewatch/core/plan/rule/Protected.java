package io.leasewatch.core.plan.rule;

import io.leasewatch.core.plan.Fact;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Holds a restart of a task with scale-in protection. Such a task would also keep a whole deployment open. */
public final class Protected implements SafetyRule {

    @Override
    public String name() {
        return "protected";
    }

    @Override
    public List<Fact<?>> needs(Remedy remedy, RuleInput input) {
        return remedy.replacesTasks() && !input.id().standalone()
                ? List.of(Fact.Protection.of(input.judged()))
                : List.of();
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        // Only a service's tasks can be protected.
        if (!remedy.replacesTasks() || input.id().standalone()) {
            return Optional.empty();
        }
        Set<String> tasks = input.reviewed().protectedTasks();
        // At the act-by time a redeploy goes anyway: ECS replaces the other tasks, and spares the protected ones.
        boolean bySibling = remedy.deploys() && !tasks.isEmpty() && !remedy.due(input.now());
        return bySibling || tasks.contains(remedy.task().task().arn())
                ? hold(
                        null,
                        "while a stale task has scale-in protection, or ECS won't say",
                        "let its work finish, or lift the protection")
                : Optional.empty();
    }
}
