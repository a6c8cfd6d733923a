package io.leasewatch.core.plan;

import io.leasewatch.core.fleet.Host;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.observe.ObservedTask;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.Destination;
import io.leasewatch.core.reload.Route;
import java.util.Objects;
import java.util.Optional;

/** Chooses the way into each container. Run Command comes first, as it needs no shell in the image and grants none. */
final class Routes {
    private Routes() {}

    static Optional<Route> choose(ObservedTask task, Command command, Settings settings) {
        Host host = task.host();
        if (settings.routes().contains(Route.RUN_COMMAND) && host != null && host.runsCommands()) {
            return Optional.of(Route.RUN_COMMAND);
        }
        // Exec signals process 1, which is not the app when the task's containers share their processes.
        boolean reaches =
                !(command instanceof Command.Signal && task.definition().sharesPids());
        return settings.routes().contains(Route.EXEC) && task.task().execEnabled() && reaches
                ? Optional.of(Route.EXEC)
                : Optional.empty();
    }

    /** Why there is none. A host that could not be described this time may yet have one. */
    static Optional<String> lacking(ObservedTask task, Command command, Settings settings) {
        if (choose(task, command, settings).isPresent() || hostUnknown(task, settings)) {
            return Optional.empty();
        }
        if (!settings.routes().contains(Route.EXEC)) {
            return Optional.of(
                    "there is no route into the task: deploy with EnableExec=true, or EnableRunCommand=true for Linux hosts");
        }
        return Optional.of(
                task.task().execEnabled()
                        ? "there is no route for a signal: with pidMode set the app is not process 1, so use a script"
                        : "there is no route into the task: turn on enableExecuteCommand for its service, and redeploy it");
    }

    /** Whether the route is ECS Exec, and its agent is not running in a container that is. */
    static boolean agentDown(ObservedTask task, SecretPolicy secret, Settings settings) {
        Command command = secret.options().command();
        return command != null
                && choose(task, command, settings).equals(Optional.of(Route.EXEC))
                && !hostUnknown(task, settings)
                && task.task()
                        .container(secret.container())
                        .filter(container -> !container.stopped() && !container.execReady())
                        .isPresent();
    }

    /** Empty while the container can't yet take a command. */
    static Optional<Destination> destination(ObservedTask observed, SecretPolicy secret, Settings settings) {
        Task task = observed.task();
        Task.Container container = task.container(secret.container()).orElse(null);
        if (container == null || container.runtimeId() == null || container.stopped()) {
            return Optional.empty();
        }
        String runtimeId = container.runtimeId();
        Host host = observed.host();
        return choose(observed, Objects.requireNonNull(secret.options().command()), settings)
                .filter(route -> route == Route.RUN_COMMAND || container.execReady())
                .map(route -> new Destination(
                        route,
                        task.service().cluster(),
                        task.arn(),
                        container.name(),
                        runtimeId,
                        host == null ? null : host.instanceId()));
    }

    private static boolean hostUnknown(ObservedTask task, Settings settings) {
        return settings.routes().contains(Route.RUN_COMMAND) && task.task().hostArn() != null && task.host() == null;
    }
}
