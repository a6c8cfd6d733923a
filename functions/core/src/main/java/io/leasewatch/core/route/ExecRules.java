package io.leasewatch.core.route;

import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.Route;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** ECS Exec reaches a container through a session with an agent that runs inside it. */
final class ExecRules implements RouteRules {
    @Override
    public boolean enabled(Settings settings) {
        return settings.routes().contains(Route.EXEC);
    }

    @Override
    public @Nullable String address(ObservedTask task) {
        return null;
    }

    /** Exec signals process 1, which is not the app when the task's containers share their processes. */
    @Override
    public boolean reaches(ObservedTask task, String container, Command command) {
        return task.task().execEnabled()
                && !(command instanceof Command.Post)
                && !(command instanceof Command.Signal && task.definition().sharesPids());
    }

    @Override
    public boolean unknownFor(ObservedTask task) {
        return false;
    }

    @Override
    public Optional<String> whyNot(ObservedTask task, Command command) {
        if (command instanceof Command.Post) {
            return Optional.empty();
        }
        return Optional.of(
                task.task().execEnabled()
                        ? "there is no route for a signal: with pidMode set the app is not process 1, so use a script"
                        : "there is no route into the task: run leasewatch onboard with --wrap, or turn on enableExecuteCommand, and redeploy");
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
