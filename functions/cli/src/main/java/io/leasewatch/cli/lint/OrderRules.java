package io.leasewatch.cli.lint;

import io.leasewatch.cli.task.Container;
import io.leasewatch.cli.task.Platform;
import io.leasewatch.cli.task.Remark;
import io.leasewatch.cli.task.StartOrder;
import io.leasewatch.cli.task.TaskDocument;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Whether every container of a task with one reporter gets to start, and in time. */
record OrderRules(TaskDocument task, Container reporter, List<Container> agents) {
    /** Long enough for a migration and a cold pull of a large image. */
    private static final int ENOUGH_SECONDS = 1200;

    List<Remark> check() {
        var order = new StartOrder(task);
        List<Remark> remarks = new ArrayList<>();
        agents.forEach(agent -> deadlock(order, agent).ifPresent(remarks::add));
        List<String> circle = task.containers().stream()
                .filter(container -> order.waitsFor(container, container))
                .map(Container::name)
                .toList();
        if (!circle.isEmpty()) {
            remarks.add(Remark.error(
                    "%s wait for each other, so no task starts; remove a dependsOn, link or volumesFrom between them",
                    String.join(" and ", circle)));
        }
        if (!order.waiters(reporter).isEmpty()) {
            timeout(order).ifPresent(remarks::add);
        }
        order.proxy()
                .filter(proxy -> order.canAwait(reporter, proxy.container()))
                .filter(proxy -> !order.waitsFor(
                        reporter, task.container(proxy.container()).orElseThrow()))
                .ifPresent(proxy -> remarks.add(Remark.warning(
                        "%s reaches SQS only through the mesh; make it depend on %s being %s",
                        reporter.name(), proxy.container(), proxy.condition())));
        return remarks;
    }

    /** The reporter is healthy only after a render. ECS can't see that edge, so it accepts such a definition. */
    private Optional<Remark> deadlock(StartOrder order, Container agent) {
        return order.waiters(reporter).stream()
                .filter(waiter -> waiter.name().equals(agent.name()) || order.waitsFor(agent, waiter))
                .findFirst()
                .map(waiter -> waiter.name().equals(agent.name())
                        ? Remark.error(
                                "%s waits for the reporter, which waits for its files, so no task starts; run the Agent"
                                        + " in a container of its own that waits for neither",
                                agent.name())
                        : Remark.error(
                                "%s waits for %s, which waits for the files of %s, so no task starts; remove the"
                                        + " dependsOn, link or volumesFrom that makes the Agent wait",
                                agent.name(), waiter.name(), agent.name()));
    }

    private Optional<Remark> timeout(StartOrder order) {
        if (!reporter.json().has("startTimeout")) {
            return order.safeTimeout(reporter).stream()
                    .mapToObj(seconds -> Remark.warning(
                            "if no file is rendered, the task waits hours for %s; give that \"startTimeout\": %d",
                            reporter.name(), seconds))
                    .findFirst();
        }
        int seconds = reporter.json().path("startTimeout").asInt();
        Platform platform = Platform.of(task);
        if (seconds > StartOrder.FARGATE_TIMEOUT && (platform == Platform.FARGATE || platform == Platform.BOTH)) {
            return Optional.of(Remark.error(
                    "Fargate allows a startTimeout of up to %d; lower that of %s",
                    StartOrder.FARGATE_TIMEOUT, reporter.name()));
        }
        if (seconds > StartOrder.MANAGED_TIMEOUT && Platform.namesManagedInstances(task)) {
            return Optional.of(Remark.error(
                    "Managed Instances allow a startTimeout of up to %d; lower that of %s",
                    StartOrder.MANAGED_TIMEOUT, reporter.name()));
        }
        if (seconds >= Math.min(ENOUGH_SECONDS, order.longTimeout())) {
            return Optional.empty();
        }
        if (platform == Platform.NOT_FARGATE || platform == Platform.BOTH) {
            return Optional.of(Remark.warning(
                    "on EC2 the startTimeout of %s stops a task whose image pull or migration takes over %d s; %s",
                    reporter.name(),
                    seconds,
                    platform == Platform.BOTH ? "remove it" : "raise it to " + order.longTimeout()));
        }
        return order.delays(reporter).stream()
                .findFirst()
                .map(on -> Remark.warning(
                        "the startTimeout of %s stops a task in which %s takes over %d s to reach %s; %s",
                        reporter.name(),
                        on.container(),
                        seconds,
                        on.condition(),
                        order.canAwait(reporter, on.container())
                                ? "make the reporter depend on that too"
                                : "remove the timeout"));
    }
}
