package io.leasewatch.core.route;

import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.Route;
import java.time.Duration;
import java.util.Optional;

/** What the planner and the sweep need to know about one {@link Route}. */
public interface RouteRules {
    /** Whether this route leads into the task for this command. */
    boolean reaches(ObservedTask task, Command command);

    /** Whether this look failed to read something that {@link #reaches} needs, so that the route may yet exist. */
    boolean unknownFor(ObservedTask task);

    /** Why the route does not reach the task, if a change to the task or its service would fix that. */
    Optional<String> whyNot(ObservedTask task);

    /** Whether a running container can take a command by this route now. */
    boolean ready(Task.Container container);

    /** How long a command that was sent can take to start, and its result to come back. */
    Duration inFlight();

    /** Whether the command is cut off when the sweep that sent it ends, so that the sweep must wait for it. */
    boolean endsWithTheSweep(Command command);
}
