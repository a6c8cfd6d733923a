package io.leasewatch.core.route;

import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.reload.Command;
import java.time.Duration;
import java.util.Optional;

/** ECS Exec reaches a container through a session with an agent that runs inside it. */
final class ExecRules implements RouteRules {
    /** Exec signals process 1, which is not the app when the task's containers share their processes. */
    @Override
    public boolean reaches(ObservedTask task, Command command) {
        return task.task().execEnabled()
                && !(command instanceof Command.Signal && task.definition().sharesPids());
    }

    @Override
    public boolean unknownFor(ObservedTask task) {
        return false;
    }

    @Override
    public Optional<String> whyNot(ObservedTask task) {
        return Optional.of(
                task.task().execEnabled()
                        ? "there is no route for a signal: with pidMode set the app is not process 1, so use a script"
                        : "there is no route into the task: turn on enableExecuteCommand for its service, and redeploy it");
    }

    @Override
    public boolean ready(Task.Container container) {
        return container.execReady();
    }

    @Override
    public Duration inFlight() {
        return Duration.ZERO;
    }

    @Override
    public boolean endsWithTheSweep(Command command) {
        return command instanceof Command.Script;
    }
}
