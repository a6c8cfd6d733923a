package io.leasewatch.core.plan;

import io.leasewatch.core.state.Action;
import java.util.Optional;
import java.util.Set;

/** Holds a restart of a task with scale-in protection. Such a task would also keep a whole deployment open. */
final class Protected implements Veto {
    static final String NAME = "protected";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Optional<Hold> check(Remedy remedy, Situation situation) {
        Set<String> tasks = situation.standing().protectedTasks();
        // When time is up, ECS can still replace the others: it spares the protected ones itself.
        boolean bySibling = remedy.action() == Action.REDEPLOY && !tasks.isEmpty() && !remedy.due(situation.now());
        return bySibling
                        || (remedy.replacesTasks()
                                && tasks.contains(remedy.task().task().arn()))
                ? hold(
                        null,
                        "while a stale task has scale-in protection, or ECS won't say",
                        "let its work finish, or lift the protection")
                : Optional.empty();
    }
}
