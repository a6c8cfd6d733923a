package io.leasewatch.core.route;

import io.leasewatch.core.fleet.Host;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.ReloadTarget;
import io.leasewatch.core.reload.Route;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Chooses the way into each container. Routes are tried in the order of {@link Route}: Run Command comes first, as it
 * needs no shell in the image and grants none.
 */
public final class Routes {
    private static final String NONE_ENABLED =
            "there is no route into the task: deploy with EnableExec=true, or EnableRunCommand=true for Linux hosts";

    private Routes() {}

    public static RouteRules rules(Route route) {
        return switch (route) {
            case RUN_COMMAND -> new RunCommandRules();
            case EXEC -> new ExecRules();
        };
    }

    /** The longest that a command can be in flight on any route. */
    public static Duration longestInFlight() {
        return Stream.of(Route.values()).map(route -> rules(route).inFlight()).reduce(Duration.ZERO, Times::max);
    }

    /** Why no route leads into the task. Empty if one does, or may. */
    public static Optional<String> lacking(ObservedTask task, Command command, Settings settings) {
        if (choose(task, command, settings).isPresent() || anyUnknown(task, settings)) {
            return Optional.empty();
        }
        return Optional.of(enabled(settings)
                .flatMap(route -> rules(route).whyNot(task).stream())
                .findFirst()
                .orElse(NONE_ENABLED));
    }

    /** Whether the container is running and its route is not ready, as when ECS Exec's agent has not started. */
    public static boolean notReady(ObservedTask task, SecretPolicy secret, Settings settings) {
        Command command = secret.options().command();
        Task.Container container = task.task().container(secret.container()).orElse(null);
        return command != null
                && container != null
                && !container.stopped()
                && !anyUnknown(task, settings)
                && choose(task, command, settings)
                        .filter(route -> !rules(route).ready(container))
                        .isPresent();
    }

    /** Empty while the container can't yet take a command. */
    public static Optional<ReloadTarget> destination(ObservedTask observed, SecretPolicy secret, Settings settings) {
        Task task = observed.task();
        Task.Container container = task.container(secret.container()).orElse(null);
        if (container == null || container.runtimeId() == null || container.stopped()) {
            return Optional.empty();
        }
        String runtimeId = container.runtimeId();
        Host host = observed.host();
        return choose(observed, Objects.requireNonNull(secret.options().command()), settings)
                .filter(route -> rules(route).ready(container))
                .map(route -> new ReloadTarget(
                        route,
                        task.service().cluster(),
                        task.arn(),
                        container.name(),
                        runtimeId,
                        host == null ? null : host.instanceId()));
    }

    private static Optional<Route> choose(ObservedTask task, Command command, Settings settings) {
        return enabled(settings)
                .filter(route -> rules(route).reaches(task, command))
                .findFirst();
    }

    private static boolean anyUnknown(ObservedTask task, Settings settings) {
        return enabled(settings).anyMatch(route -> rules(route).unknownFor(task));
    }

    private static Stream<Route> enabled(Settings settings) {
        return Stream.of(Route.values()).filter(settings.routes()::contains);
    }
}
