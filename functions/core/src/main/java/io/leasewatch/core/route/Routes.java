package io.leasewatch.core.route;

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

/** Chooses the way into each container. Routes are tried in the order of {@link Route}. */
public final class Routes {
    private static final String NO_ORDERS =
            "there is no route into the task: it has no reporter that takes an order for this"
                    + " command; run leasewatch onboard with the reload's labels, or for a signal or script deploy with"
                    + " EnableExec=true or EnableRunCommand=true";

    private Routes() {}

    public static RouteRules rules(Route route) {
        return switch (route) {
            case ORDER -> new OrderRules();
            case RUN_COMMAND -> new RunCommandRules();
            case EXEC -> new ExecRules();
        };
    }

    /** The longest that a command can be in flight on any route. */
    public static Duration longestInFlight() {
        return Stream.of(Route.values()).map(route -> rules(route).inFlight()).reduce(Duration.ZERO, Times::max);
    }

    /** Why no route leads to the container for the secret's command. Empty if one does or may, or if it has no command. */
    public static Optional<String> lacking(ObservedTask task, SecretPolicy secret, Settings settings) {
        Command command = secret.options().command();
        if (command == null || choose(task, secret, settings).isPresent() || anyUnknown(task, settings)) {
            return Optional.empty();
        }
        return Optional.of(enabled(settings)
                .flatMap(route -> rules(route).whyNot(task, command).stream())
                .findFirst()
                .orElse(NO_ORDERS));
    }

    /** Whether the container is running and its route is not ready, as when ECS Exec's agent has not started. */
    public static boolean notReady(ObservedTask task, SecretPolicy secret, Settings settings) {
        Command command = secret.options().command();
        Task.Container container = task.task().container(secret.container()).orElse(null);
        return command != null
                && container != null
                && !container.stopped()
                && !anyUnknown(task, settings)
                && choose(task, secret, settings)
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
        return choose(observed, secret, settings)
                .filter(route -> rules(route).ready(container))
                .map(route -> new ReloadTarget(
                        route,
                        task.service().cluster(),
                        task.arn(),
                        container.name(),
                        runtimeId,
                        rules(route).address(observed)));
    }

    private static Optional<Route> choose(ObservedTask task, SecretPolicy secret, Settings settings) {
        Command command = Objects.requireNonNull(secret.options().command());
        return enabled(settings)
                .filter(route -> rules(route).reaches(task, secret.container(), command))
                .findFirst();
    }

    private static boolean anyUnknown(ObservedTask task, Settings settings) {
        return enabled(settings).anyMatch(route -> rules(route).unknownFor(task));
    }

    private static Stream<Route> enabled(Settings settings) {
        return Stream.of(Route.values()).filter(route -> rules(route).enabled(settings));
    }
}
