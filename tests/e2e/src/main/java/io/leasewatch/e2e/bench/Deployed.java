package io.leasewatch.e2e.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.ecs.Cluster;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.lambda.Invocation;
import io.leasewatch.sandbox.stack.Stack;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A stack that runs by itself as the template has it: both schedules each minute, and every trigger on. It may list leases. */
final class Deployed {
    static final Duration PERIOD = Duration.ofMinutes(1);

    private final Sandbox sandbox;
    private final Watchdog watchdog;
    private final Build build;

    Deployed(Sandbox sandbox, Build build, Map<String, String> parameters) {
        this.build = build;
        this.sandbox = sandbox;
        watchdog = Watchdog.deploy(sandbox, build.stackIn(sandbox), parameters);
        sandbox.vault().auth().allowListing(build.name());
    }

    Build build() {
        return build;
    }

    Stack stack() {
        return watchdog.stack();
    }

    Cluster cluster() {
        return watchdog.cluster();
    }

    /** A task with real Vault Agent and the hook, both at their defaults, and an app that only notes its signals. */
    AppTask hooked(String family) {
        return sandbox.appTask(build.name() + "-" + family)
                .reportsTo(stack())
                .env(AppTask.REPORTER, "LEASEWATCH_POLL", "")
                .app(
                        "busybox:1.0.0",
                        "sh",
                        "-c",
                        "trap 'touch /tmp/signalled' HUP; trap exit TERM; while :; do sleep 1800 & wait; done");
    }

    /** Tasks with no hook and no receipt, which are judged by their age. As nothing of theirs runs, they are records. */
    Service unhooked(String name, String kvPath, int count) {
        JsonNode app = Json.object(
                "name", "app", "image", "busybox:1.0.0", "dockerLabels", Map.of("leasewatch.secret.kv.vault", kvPath));
        return cluster()
                .service(
                        name, sandbox.ecs().register(Json.object("family", name, "containerDefinitions", List.of(app))))
                .count(count)
                .bare()
                .start();
    }

    /** Starts the schedules once a sweep finds all of these tasks fresh, and gives the time of their first firing. */
    Instant start(int tasks) {
        watchdog.sweepUntil(tasks + " fresh tasks", () -> {
            List<Invocation> sweeps = watchdog.sweeper().invocations();
            return sweeps.get(sweeps.size() - 1).json().path("fresh").asInt() == tasks;
        });
        Instant start = Instant.now();
        watchdog.start(PERIOD);
        stack().trigger("PulseQueue").start();
        stack().schedule("PulseFunction").start(PERIOD);
        return start;
    }

    /** Waits for the service's redeployment, and gives the seconds from the change to that call. */
    double secondsToRedeploy(Service service, Instant changed) {
        Wait.gently(
                "a redeployment of " + service,
                Duration.ofMinutes(5),
                () -> Traces.redeployed(stack(), service, changed).isPresent());
        return Samples.between(
                changed, Traces.redeployed(stack(), service, changed).orElseThrow());
    }

    void awaitFreshOrStopped(Task task) {
        watchdog.awaitAudit(
                task,
                entry -> !task.isRunning() || entry.path("verdict").asText().equals("fresh"));
    }

    /** A task that starts within seconds of a write is stale by inference, so the secrets must be older than that. */
    static void letSecretsAge() {
        Moments.await(Instant.now().plusSeconds(8));
    }
}
