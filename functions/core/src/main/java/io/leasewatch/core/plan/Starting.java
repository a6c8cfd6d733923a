package io.leasewatch.core.plan;

import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.observe.ObservedTask;
import java.util.Optional;

/** Holds a command for a container that is still starting. A signal could kill it before it has a handler. */
final class Starting implements Veto {
    static final String NAME = "starting";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Optional<Hold> check(Remedy remedy, Situation situation) {
        if (remedy.replacesTasks()) {
            return Optional.empty();
        }
        ObservedTask task = remedy.task().observed();
        boolean undecided = task.task().health() == Task.Health.UNKNOWN
                && task.definition().healthWindow().isPresent();
        boolean unreachable = remedy.secrets().stream()
                .anyMatch(secret -> Routes.destination(
                                task, secret.policy(), situation.orders().settings())
                        .isEmpty());
        return undecided || unreachable
                ? hold(null, "until the container can take commands", "wait")
                : Optional.empty();
    }
}
