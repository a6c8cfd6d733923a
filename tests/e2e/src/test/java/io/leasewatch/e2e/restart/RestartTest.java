package io.leasewatch.e2e.restart;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.app.Logins;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.ecs.TaskDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The main job, with real Vault, Agent, PostgreSQL and hook, through the packaged jar. */
class RestartTest {
    private final Sandbox sandbox = Sandbox.shared();

    private Watchdog deploy(String name) {
        return Watchdog.deploy(sandbox, name, Watchdog.ENFORCE);
    }

    private static List<String> reasons(JsonNode entry) {
        return entry.path("findings").findValuesAsText("reason");
    }

    @Scenario
    void replacesATaskWhoseAgentRestartedBeforeItsOldLeaseEnds() {
        try (Watchdog watchdog = deploy("agent-restart")) {
            String credentials = sandbox.databaseRole("agent-restart", ofSeconds(50), ofHours(1));
            watchdog.start(ofSeconds(5));
            Service api = watchdog.cluster()
                    .service("api", watchdog.databaseTask("api", credentials).register())
                    .start();
            Task old = api.tasks().get(0);

            old.container(AppTask.AGENT).restart();

            Instant deadline = Instant.parse(watchdog.awaitVerdict(old, "stale")
                    .at("/findings/0/deadline")
                    .asText());
            Wait.until(
                    "the finding to close",
                    () -> !watchdog.events("finding-closed").isEmpty());
            Wait.until(
                    "logins after the old lease's end",
                    () -> Logins.of(api).since(deadline.plusSeconds(2)).good() > 0);
            assertThat(old.isRunning()).isFalse();
            assertThat(Logins.of(api).failed()).isZero();
            assertThat(api.lowestHealthy()).isOne();
            assertThat(watchdog.events("action-taken")).singleElement().satisfies(event -> {
                assertThat(event.path("action").asText()).isEqualTo("redeploy");
                assertThat(event.at("/tasks/0").asText()).isEqualTo(old.arn());
            });
            assertThat(watchdog.events("action-verified")).hasSize(1);
            assertThat(watchdog.audit(api.tasks().get(0)).path("verdict").asText())
                    .isEqualTo("fresh");
        }
    }

    @Scenario
    void actsInItsFirstSweepAfterBeingDown() {
        try (Watchdog watchdog = deploy("was-down")) {
            String credentials = sandbox.databaseRole("was-down", ofSeconds(50), ofHours(1));
            watchdog.stack().trigger("ReceiptQueue").stop();
            Service api = watchdog.cluster()
                    .service("api", watchdog.databaseTask("api", credentials).register())
                    .start();
            Task old = api.tasks().get(0);
            old.container(AppTask.AGENT).restart();

            watchdog.stack().trigger("ReceiptQueue").start();
            watchdog.awaitAudit(
                    old,
                    entry -> entry.at("/plan/action").asText().equals("redeploy")
                            && entry.at("/plan/heldBy").isNull());
            JsonNode first = watchdog.sweep();

            assertThat(first.path("actions").asInt()).isOne();
            Wait.until("a replacement", () -> !old.isRunning() && api.isSteady());
            assertThat(Logins.of(api).failed()).isZero();
        }
    }

    @Scenario
    void leavesAGoodLeaseAloneAndReplacesItsTaskBeforeItEnds() {
        try (Watchdog watchdog = deploy("not-due")) {
            String forHours = sandbox.databaseRole("not-due-long", ofHours(8), ofHours(24));
            String forAMinute = sandbox.databaseRole("not-due-short", ofSeconds(50), ofHours(24));
            watchdog.sweep();
            Service calm = watchdog.cluster()
                    .service(
                            "calm",
                            watchdog.databaseTask("calm", forHours)
                                    .label("leasewatch.settle", "0")
                                    .register())
                    .start();
            Service brief = watchdog.cluster()
                    .service("brief", watchdog.databaseTask("brief", forAMinute).register())
                    .start();
            Task calmTask = calm.tasks().get(0);
            Task briefTask = brief.tasks().get(0);
            calmTask.container(AppTask.AGENT).restart();
            briefTask.container(AppTask.AGENT).restart();
            JsonNode held = watchdog.awaitVerdict(calmTask, "stale");
            Instant briefActBy = Instant.parse(watchdog.awaitVerdict(briefTask, "stale")
                    .at("/findings/0/actBy")
                    .asText());
            String rendered = Directories.read(calmTask.volume("secrets").resolve("db.env"));

            watchdog.sweepUntil(
                    "the brief lease's task to be replaced",
                    () -> !watchdog.events("action-verified").isEmpty());

            assertThat(held.at("/plan/heldBy").asText()).isEqualTo("not-due");
            assertThat(Duration.between(
                            Instant.parse(held.at("/plan/until").asText()),
                            Instant.parse(held.at("/findings/0/deadline").asText())))
                    .isEqualTo(Duration.ofMinutes(15));
            assertThat(calm.allTasks()).containsExactly(calmTask);
            assertThat(Directories.read(calmTask.volume("secrets").resolve("db.env")))
                    .isEqualTo(rendered);
            assertThat(briefTask.isRunning()).isFalse();
            assertThat(brief.tasks().get(0).createdAt()).isAfter(briefActBy);
            assertThat(Logins.of(brief).failed()).isZero();
        }
    }

    @Scenario
    void stopsOnlyTheTaskWhoseFileWasRewritten() {
        try (Watchdog watchdog = deploy("one-of-three")) {
            TaskDefinition definition =
                    configTask(watchdog).label("leasewatch.restart", "stop").register();
            Service web = watchdog.cluster().service("web", definition).count(3).start();

            assertOnlyTheRewrittenTaskIsReplaced(watchdog, web);
            assertThat(web.lowestHealthy()).isEqualTo(2);
        }
    }

    @Scenario
    void replacesADaemonOnOneHostWithoutTouchingTheOthers() {
        try (Watchdog watchdog = deploy("daemon")) {
            watchdog.cluster().addHost();
            watchdog.cluster().addHost();
            Service daemon = watchdog.cluster()
                    .service("logs", configTask(watchdog).register())
                    .daemon()
                    .start();

            assertOnlyTheRewrittenTaskIsReplaced(watchdog, daemon);
            assertThat(daemon.lowestHealthy()).isOne();
        }
    }

    @Scenario
    void replacesEveryTaskWhoseLeaseWasRevokedWithDaysOnItsClock() {
        try (Watchdog watchdog = deploy("revoked")) {
            String credentials = sandbox.databaseRole("revoked", Duration.ofDays(3), Duration.ofDays(9));
            Service api = watchdog.cluster()
                    .service("api", watchdog.databaseTask("api", credentials).register())
                    .count(2)
                    .start();
            List<Task> old = api.tasks();
            old.forEach(task -> watchdog.awaitVerdict(task, "fresh"));
            assertThat(watchdog.sweep().path("actions").asInt()).isZero();

            sandbox.vault().revokePrefix(credentials);

            old.forEach(task ->
                    assertThat(reasons(watchdog.awaitVerdict(task, "stale"))).containsExactly("lease-gone"));
            assertThat(watchdog.sweep().path("actions").asInt()).isOne();
            watchdog.sweepUntil(
                    "the finding to close",
                    () -> !watchdog.events("finding-closed").isEmpty());
            assertThat(api.tasks())
                    .hasSize(2)
                    .doesNotContainAnyElementsOf(old)
                    .allSatisfy(task -> assertThat(Logins.of(task).failed()).isZero());
        }
    }

    @Scenario
    void replacesATaskWhoseRenewerDiedAndNeverOneThatRenewsOnTime() {
        try (Watchdog watchdog = deploy("renewer")) {
            TaskDefinition definition = watchdog.databaseTask(
                            "api", sandbox.databaseRole("renewer", ofSeconds(45), ofHours(1)))
                    .register();
            TaskDefinition brisk = watchdog.databaseTask(
                            "brisk", sandbox.databaseRole("renewer-brisk", ofSeconds(24), ofHours(1)))
                    .register();
            watchdog.start(ofSeconds(10));
            Service dead = watchdog.cluster().service("dead", definition).start();
            Service alive = watchdog.cluster().service("alive", brisk).start();
            Task old = dead.tasks().get(0);

            old.container(AppTask.AGENT).suspend();

            Wait.until(
                    "a verified restart",
                    () -> !watchdog.events("action-verified").isEmpty());
            JsonNode opened = watchdog.events("finding-opened").get(0);
            assertThat(opened.path("reason").asText()).isEqualTo("lease-expiring");
            assertThat(dead.tasks().get(0).createdAt())
                    .isBefore(Instant.parse(opened.path("deadline").asText()));
            assertThat(old.isRunning()).isFalse();
            assertThat(alive.allTasks()).hasSize(1);
        }
    }

    /** A file with no Vault source, as a Consul template would render it. */
    private AppTask configTask(Watchdog watchdog) {
        return sandbox.appTask(watchdog.stack().name())
                .templateText("upstream 10.0.0.1", "/secrets/upstreams.conf")
                .app("busybox:1", "sleep", "3600")
                .edit(task -> task.withArray("containerDefinitions").forEach(container -> {
                    if (container.path("name").asText().equals(AppTask.APP)) {
                        ((ObjectNode) container)
                                .set("healthCheck", Json.object("command", List.of("CMD", "true"), "interval", 300));
                    }
                }))
                .reportsTo(watchdog.stack())
                .label("leasewatch.secret.upstreams.file", "/secrets/upstreams.conf")
                .label("leasewatch.settle", "1s");
    }

    private static void assertOnlyTheRewrittenTaskIsReplaced(Watchdog watchdog, Service service) {
        List<Task> before = service.tasks();
        before.forEach(task -> watchdog.awaitVerdict(task, "fresh"));
        Task rewritten = before.get(0);

        Directories.write(rewritten.volume("secrets").resolve("upstreams.conf"), "upstream 10.0.0.2");

        assertThat(reasons(watchdog.awaitVerdict(rewritten, "stale"))).containsExactly("render-drift");
        assertThat(watchdog.audit().at("/summary/stale").asInt()).isOne();
        watchdog.sweepUntil(
                "the finding to close", () -> !watchdog.events("finding-closed").isEmpty());
        assertThat(service.tasks())
                .hasSameSizeAs(before)
                .containsAll(before.subList(1, before.size()))
                .doesNotContain(rewritten);
    }
}
