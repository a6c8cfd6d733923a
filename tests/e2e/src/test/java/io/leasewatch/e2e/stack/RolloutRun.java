package io.leasewatch.e2e.stack;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.ecs.Registry;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.ServiceSpec;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.vault.Vault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The part of the full run in which ECR, load balancers and deployment strategies decide. Each service starts stale, and
 * its rollout is held halfway until {@link #finish}.
 */
final class RolloutRun {
    private final Sandbox sandbox;
    private final Vault vault;
    private final Watchdog watchdog;

    /** Its tag has moved, so it is surged. */
    final Service moved;

    /** It is restarted by stops, and its pinned digest has been deleted. */
    final Service expired;

    /** Each runs an unmoved {@code latest}, and its strategy keeps old tasks for 64 minutes. */
    final List<Service> shifting;

    /** Each has two tasks, is restarted by stops, and has replacements that are not yet healthy targets. */
    final List<Service> balanced;

    /** Its old task is slow to drain. */
    final Service draining;

    /** What was so halfway. */
    JsonNode halfwayAudit;

    final List<Integer> tasksLaunchedByHalfway = new ArrayList<>();
    List<JsonNode> closedByHalfway;

    RolloutRun(Sandbox sandbox, Vault vault, Watchdog watchdog) {
        this.sandbox = sandbox;
        this.vault = vault;
        this.watchdog = watchdog;
        Registry ecr = sandbox.ecs().registry();
        String latest = ecr.push("steady:latest");

        moved = service("moved", ecr.pushForTwoPlatforms("moved:prod"), null).start();
        ecr.pushForTwoPlatforms("moved:prod");
        expired = service("expired", ecr.push("expired:prod"), "stop").start();
        ecr.push("expired:prod");
        ecr.expireUntagged("expired");
        shifting = Stream.of(
                        service("linear", latest, null).linear(10, 6, 10),
                        service("canary", latest, null).canary(60, 4),
                        service("blue-green", latest, null).blueGreen(64))
                .map(spec -> spec.behindLoadBalancer().start())
                .toList();
        balanced = Stream.of(
                        service("lattice", latest, "stop").inLattice(),
                        service("task-set", latest, "stop")
                                .controller("EXTERNAL")
                                .launchType("EC2")
                                .behindLoadBalancer())
                .map(spec -> spec.count(2).start())
                .toList();
        balanced.forEach(service -> service.startTargetsAs("initial"));
        draining = service("draining", latest, "stop")
                .behindLoadBalancer()
                .drainsUntilTold()
                .start();

        for (Service service : Stream.of(List.of(moved, expired, draining), shifting, balanced)
                .flatMap(List::stream)
                .toList()) {
            service.tasks().forEach(task -> task.backdate(Duration.ofHours(1)));
        }
    }

    /** Notes how things stand halfway, and lets the rollouts go on. */
    void finish() {
        watchdog.sweepUntil(
                "the rollouts to be halfway",
                () -> !watchdog.events("action-verified", draining).isEmpty()
                        && Stream.of(shifting, balanced, List.of(moved))
                                .flatMap(List::stream)
                                .noneMatch(service ->
                                        watchdog.events("action-taken", service).isEmpty()));

        watchdog.sweep();
        halfwayAudit = watchdog.audit();
        closedByHalfway = watchdog.events("finding-closed", draining);
        balanced.forEach(
                service -> tasksLaunchedByHalfway.add(service.allTasks().size()));

        for (Service service : balanced) {

            service.startTargetsAs("healthy");
            service.tasks().forEach(task -> task.setTargetState("healthy"));
        }
        shifting.forEach(Service::skipWaits);
        draining.allTasks().forEach(Task::finishDraining);
        watchdog.sweepUntil(
                "the rollouts to end",
                () -> Stream.of(List.of(draining), shifting, balanced)
                        .flatMap(List::stream)
                        .noneMatch(service ->
                                watchdog.events("finding-closed", service).isEmpty()));
    }

    void moveLatest() {
        sandbox.ecs().registry().push("steady:latest");
    }

    /** The entry of the service's oldest task in the audit that was taken halfway. */
    JsonNode halfway(Service service) {
        String arn = service.allTasks().get(0).arn();
        return halfwayAudit
                .path("tasks")
                .valueStream()
                .filter(task -> task.path("taskArn").asText().equals(arn))
                .findFirst()
                .orElseThrow();
    }

    private ServiceSpec service(String name, String image, String restart) {
        JsonNode labels = Json.object(
                "leasewatch.secret.kv.vault",
                vault.engines().putKv2(name, Map.of("KEY", name)),
                "leasewatch.settle",
                "0",
                "leasewatch.restart",
                restart);
        JsonNode app = Json.object("name", "app", "image", image, "memory", 64, "dockerLabels", labels);
        return watchdog.cluster()
                .service(
                        name, sandbox.ecs().register(Json.object("family", name, "containerDefinitions", List.of(app))))
                .bare();
    }
}
