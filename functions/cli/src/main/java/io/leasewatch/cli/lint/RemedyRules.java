package io.leasewatch.cli.lint;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.cli.task.Container;
import io.leasewatch.cli.task.Hook;
import io.leasewatch.cli.task.Remark;
import io.leasewatch.cli.task.TaskDocument;
import io.leasewatch.cli.task.Wrapper;
import io.leasewatch.core.policy.Key;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.reload.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Whether the remedies that the labels ask for could be carried out. */
final class RemedyRules {
    private RemedyRules() {}

    static List<Remark> check(TaskDocument task, Container app, List<SecretPolicy> secrets) {
        boolean takesOrders = task.reporters().stream()
                .anyMatch(reporter -> reporter.variable(Hook.ORDERS_TABLE).isPresent());
        boolean relays = Wrapper.of(app).isPresent() && app.variable(Hook.RELAY).equals(Optional.of("true"));
        List<Remark> remarks = new ArrayList<>();
        if (secrets.stream().anyMatch(Hook::needsRelay) && !(takesOrders && relays)) {
            remarks.addAll(byExec(task, app, secrets));
        }
        for (SecretPolicy secret : secrets) {
            if (secret.options().command() instanceof Command.Signal signal) {
                remarks.addAll(SignalRules.check(task, app, signal.name()));
            } else if (secret.options().command() instanceof Command.Post post) {
                remarks.addAll(byHttp(task, secret, post, takesOrders));
            }
        }
        return remarks.stream().distinct().toList();
    }

    private static List<Remark> byHttp(TaskDocument task, SecretPolicy secret, Command.Post post, boolean takesOrders) {
        List<Remark> remarks = new ArrayList<>();
        if (!takesOrders) {
            remarks.add(Remark.error(
                    "change-mode http needs a reporter with %s; run leasewatch onboard", Hook.ORDERS_TABLE));
        }
        if (task.whole() && task.json().path("networkMode").asText("bridge").matches("bridge|none")) {
            remarks.add(Remark.error("change-mode http posts to the task's loopback, which its containers share only"
                    + " in awsvpc or host mode; set networkMode, or use change-mode signal or script"));
        }
        if (post.url().endsWith("/actuator/refresh")
                && secret.paths().stream().anyMatch(path -> path.toString().contains("creds/"))) {
            remarks.add(Remark.warning(
                    "Spring's refresh leaves a HikariDataSource on its old login; set %s=restart",
                    Key.CHANGE_MODE.label(secret.name())));
        }
        return remarks;
    }

    /** What stands in the way of ECS Exec, which a task that takes no orders falls back to. */
    private static List<Remark> byExec(TaskDocument task, Container app, List<SecretPolicy> secrets) {
        List<Remark> remarks = new ArrayList<>();
        List<String> platforms = task.json()
                .path("requiresCompatibilities")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        boolean mayUseExec =
                platforms.isEmpty() || platforms.contains("FARGATE") || platforms.contains("MANAGED_INSTANCES");
        boolean mustUseExec = !platforms.isEmpty() && !platforms.contains("EC2") && !platforms.contains("EXTERNAL");
        String reload = "a reload reaches " + app.name() + " on Fargate through ECS Exec, which needs ";
        if (mayUseExec && app.json().path("readonlyRootFilesystem").asBoolean()) {
            remarks.add(new Remark(
                    mustUseExec,
                    reload + "a writable root; run leasewatch onboard with --wrap, so that the task reloads itself"));
        }
        if (mayUseExec && app.distroless()) {
            remarks.add(new Remark(
                    mustUseExec, reload + "/bin/sh, and the image is distroless; use change-mode http or restart"));
        }
        if (mayUseExec && app.restarts()) {
            remarks.add(Remark.warning(
                    "ECS Exec can't enter %s once it has restarted in place; remove its restartPolicy", app.name()));
        }
        if (mayUseExec && task.sharesPids()) {
            remarks.add(Remark.warning(
                    "with pidMode set, ECS Exec enters only one of the task's containers; try it on %s", app.name()));
        }
        if (secrets.stream().anyMatch(secret -> secret.options().mode() == Options.Mode.SIGNAL) && task.sharesPids()) {
            remarks.add(new Remark(
                    mustUseExec,
                    "with pidMode set, %s is not process 1, which ECS Exec signals; use change-mode script"
                            .formatted(app.name())));
        }
        return remarks;
    }
}
