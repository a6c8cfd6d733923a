package io.leasewatch.core.route;

import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.Route;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the planner and the sweep need to know about one {@link Route}. */
public interface RouteRules {
    /** Whether the stack may use it. A route that needs rights over containers is an opt-in. */
    boolean enabled(Settings settings);

    /** Whether this route leads into the task's container for this command. */
    boolean reaches(ObservedTask task, String container, Command command);

    /** The {@link io.leasewatch.core.reload.ReloadTarget#address} of a task that it reaches. */
    @Nullable
    String address(ObservedTask task);

    /** Whether this look failed to read something that {@link #reaches} needs, so that the route may yet exist. */
    boolean unknownFor(ObservedTask task);

    /** Why the route does not reach the task, if a change to the task or its service would fix that. */
    Optional<String> whyNot(ObservedTask task, Command command);

    /** Whether a running container can take a command by this route now. */
    boolean ready(Task.Container container);

    /** How long a command that was sent can take to start, and its result to come back. */
    Duration inFlight();

    /** Whether the command is cut off when the sweep that sent it ends, so that the sweep must wait for it. */
    boolean endsWithTheSweep(Command command);
}
