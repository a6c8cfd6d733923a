package io.leasewatch.cli.task;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which containers wait for which.
 *
 * <p>A container's {@code startTimeout} is not only a limit on becoming healthy. The ECS agent stops the task if a
 * container that depends on it has not been created by then, whatever else that one was waiting for. On EC2 this
 * includes pulling its image.
 */
public record StartOrder(TaskDocument task) {
    /** The most that Fargate allows. */
    public static final int FARGATE_TIMEOUT = 120;

    /** The most that Managed Instances allow. */
    public static final int MANAGED_TIMEOUT = 600;

    public static final int LONG_TIMEOUT = 1800;

    /** The timeout to give where Fargate is ruled out. */
    public int longTimeout() {
        return Platform.namesManagedInstances(task) ? MANAGED_TIMEOUT : LONG_TIMEOUT;
    }

    /** Whether one container can't start before another has, directly or through others. */
    public boolean waitsFor(Container waiter, Container awaited) {
        Set<String> seen = new HashSet<>();
        Deque<Container> next = new ArrayDeque<>(List.of(waiter));
        while (!next.isEmpty()) {
            awaitedBy(next.pop())
                    .filter(seen::add)
                    .forEach(name -> task.container(name).ifPresent(next::push));
        }
        return seen.contains(awaited.name());
    }

    /** The containers that wait for this one to be healthy. */
    public List<Container> waiters(Container reporter) {
        return task.containers().stream()
                .filter(container -> container.waitsUntilHealthy(reporter))
                .toList();
    }

    /** What else the reporter's waiters wait for, while its timeout runs. */
    public List<Dependency> delays(Container reporter) {
        return waiters(reporter).stream()
                .flatMap(waiter -> waiter.dependencies().stream())
                .filter(on -> !on.container().equals(reporter.name()))
                .filter(on -> reporter.dependencies().stream().noneMatch(own -> own.covers(on)))
                .filter(on -> !on.condition().equals(Dependency.START) || canAwait(reporter, on.container()))
                .distinct()
                .toList();
    }

    /**
     * The reporter's timeout, if there is one that a sound task will not run into. Fargate's is short, so it serves only
     * if the reporter can start after everything else that the app waits for.
     */
    public OptionalInt safeTimeout(Container reporter) {
        return switch (Platform.of(task)) {
            case NOT_FARGATE -> OptionalInt.of(longTimeout());
            case FARGATE ->
                delays(reporter).stream().allMatch(on -> canAwait(reporter, on.container()))
                        ? OptionalInt.of(FARGATE_TIMEOUT)
                        : OptionalInt.empty();
            case BOTH, OPEN -> OptionalInt.empty();
        };
    }

    /** Whether a container could wait for another without closing a circle. */
    public boolean canAwait(Container waiter, String name) {
        return task.container(name).filter(other -> !waitsFor(other, waiter)).isPresent();
    }

    /** The mesh proxy that all of the task's traffic goes through, and the state in which it lets traffic out. */
    public Optional<Dependency> proxy() {
        return task.container(
                        task.json().at("/proxyConfiguration/containerName").asText())
                .map(proxy -> new Dependency(
                        proxy.name(), proxy.json().has("healthCheck") ? Dependency.HEALTHY : Dependency.START));
    }

    /** ECS also starts first whatever a container links to, takes volumes from, or logs through. */
    private Stream<String> awaitedBy(Container container) {
        List<String> names = new ArrayList<>(container.volumesFrom());
        container.dependencies().forEach(on -> names.add(on.container()));
        container.words("links").forEach(link -> names.add(link.split(":", 2)[0]));
        task.containers().stream()
                .filter(router -> container.logsThroughFireLens() && router.routesLogs())
                .filter(router -> !router.name().equals(container.name()))
                .forEach(router -> names.add(router.name()));
        return names.stream();
    }
}
