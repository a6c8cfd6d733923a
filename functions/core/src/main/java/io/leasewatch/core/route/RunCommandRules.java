package io.leasewatch.core.route;

import io.leasewatch.core.fleet.Host;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.Route;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/** Run Command reaches a container through Docker on its EC2 host. */
final class RunCommandRules implements RouteRules {
    @Override
    public boolean enabled(Settings settings) {
        return settings.routes().contains(Route.RUN_COMMAND);
    }

    @Override
    public String address(ObservedTask task) {
        return Objects.requireNonNull(task.host()).instanceId();
    }

    @Override
    public boolean reaches(ObservedTask task, String container, Command command) {
        Host host = task.host();
        return host != null && host.runsCommands() && !(command instanceof Command.Post);
    }

    @Override
    public boolean unknownFor(ObservedTask task) {
        return task.task().hostArn() != null && task.host() == null;
    }

    @Override
    public Optional<String> whyNot(ObservedTask task, Command command) {
        return Optional.empty();
    }

    @Override
    public boolean ready(Task.Container container) {
        return true;
    }

    /** Run Command's delivery timeout, and time for its result to come back. */
    @Override
    public Duration inFlight() {
        return Duration.ofSeconds(90);
    }

    @Override
    public boolean endsWithTheSweep(Command command) {
        return false;
    }
}
