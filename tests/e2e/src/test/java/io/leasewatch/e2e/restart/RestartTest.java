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
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** The main job, with real Vault, Agent, PostgreSQL and hook, through the packaged jar. */
class RestartTest {
    /** Half of it is the lead time, which must cover a restart on a busy machine. */
    private static final Duration SHORT = ofSeconds(60);

    private static final Sandbox sandbox = Sandbox.shared();
    private static Watchdog running;
    private static Watchdog down;

    @BeforeAll
    static void deploy() {
        running = Watchdog.deploy(sandbox, "restart", Map.of("Mode", "enforce", "Budget", "10"))
                .warm();
        running.start(ofSeconds(15));
        down = Watchdog.deploy(sandbox, "restart-down", Watchdog.ENFORCE).warm();
    }

    @AfterAll
    static void remove() {
        running.close();
        down.close();
    }

    @Scenario
    void replacesATaskWhoseAgentRestartedBeforeItsOldLeaseEnds() {
        Service api = start(running, "api", SHORT, 1);
        Task old = api.tasks().get(0);

        old.container(AppTask.AGENT).restart();

        Instant deadline = time(awaitEvent("finding-opened", api).path("deadline"));
        awaitEvent("finding-closed", api);
        Wait.until(
                "logins after the old lease's end",
                () -> Logins.of(api).since(deadline.plusSeconds(2)).good() > 0);
        assertThat(old.isRunning()).isFalse();
        assertThat(Logins.of(api).failed()).isZero();
        assertThat(api.lowestHealthy()).isOne();
        assertThat(running.events("action-taken", api)).singleElement().satisfies(event -> {
            assertThat(event.path("action").asText()).isEqualTo("redeploy");
            assertThat(event.at("/tasks/0").asText()).isEqualTo(old.arn());
        });
        assertThat(running.events("action-verified", api)).hasSize(1);
        assertThat(running.audit(api.tasks().get(0)).path("verdict").asText()).isEqualTo("fresh");
    }

    @Scenario
    void surgesALoneTaskUnderCodeDeploy() {
        assertRescuedBySurge(running.cluster()
                .service("blue", databaseTask(running, "blue", SHORT).register())
                .controller("CODE_DEPLOY")
                .start());
    }

    @Scenario
    void surgesAServiceWhoseTagHasMovedAndShipsNoNewImage() {
        String image = sandbox.ecs().registry().push("login-app:main");
        TaskDefinition definition = databaseTask(running, "moved", SHORT)
                .edit(json -> ((ObjectNode) json.at("/containerDefinitions/2")).put("image", image))
                .register();
        Service moved = running.cluster().service("moved", definition).start();
        sandbox.ecs().registry().push("login-app:main");

        assertRescuedBySurge(moved);
    }

    private static void assertRescuedBySurge(Service service) {
        Task old = service.tasks().get(0);

        old.container(AppTask.AGENT).restart();

        Instant deadline = time(awaitEvent("finding-opened", service).path("deadline"));
        assertThat(awaitEvent("action-verified", service).path("action").asText())
                .isEqualTo("surge");
        Wait.until(
                "logins after the old lease's end",
                () -> Logins.of(service).since(deadline.plusSeconds(2)).good() > 0);
        assertThat(Logins.of(service).failed()).isZero();
        assertThat(service.lowestHealthy()).isOne();
        assertThat(service.desired()).isOne();
        assertThat(service.deploymentCount()).isOne();
        assertThat(service.tasks()).singleElement().isNotEqualTo(old).matches(task -> !task.isProtected());
        assertThat(service.allTasks()).map(task -> task.digest(AppTask.APP)).containsOnly(old.digest(AppTask.APP));
    }

    @Scenario
    void actsInItsFirstSweepAfterBeingDown() {
        down.stack().trigger("ReceiptQueue").stop();
        Service api = start(down, "missed", SHORT, 1);
        Task old = api.tasks().get(0);
        old.container(AppTask.AGENT).restart();

        down.stack().trigger("ReceiptQueue").start();
        Instant actBy = time(down.awaitVerdict(old, "stale").at("/findings/0/actBy"));
        Wait.until("the restart to be overdue", () -> Instant.now().isAfter(actBy.plusSeconds(1)));
        JsonNode first = down.sweep();

        assertThat(first.required("actions").asInt()).isOne();
        Wait.until("a replacement", () -> !old.isRunning() && api.isSteady());
        assertThat(Logins.of(api).failed()).isZero();
    }

    @Scenario
    void leavesAGoodLeaseAloneAndReplacesItsTaskBeforeItEnds() {
        Service calm = start(running, "calm", ofHours(8), 1);
        Service brief = start(running, "brief", SHORT, 1);
        Task calmTask = calm.tasks().get(0);
        Task briefTask = brief.tasks().get(0);

        briefTask.container(AppTask.AGENT).restart();
        calmTask.container(AppTask.AGENT).restart();

        Instant briefDeadline = time(awaitEvent("finding-opened", brief).path("deadline"));
        JsonNode held = running.awaitVerdict(calmTask, "stale");
        String rendered = Directories.read(calmTask.volume("secrets").resolve("db.env"));
        awaitEvent("action-verified", brief);
        assertThat(held.at("/plan/heldBy").asText()).isEqualTo("not-due");
        assertThat(Duration.between(time(held.at("/plan/until")), time(held.at("/findings/0/deadline"))))
                .isEqualTo(Duration.ofMinutes(15));
        assertThat(calm.allTasks()).containsExactly(calmTask);
        assertThat(Directories.read(calmTask.volume("secrets").resolve("db.env")))
                .isEqualTo(rendered);
        assertThat(briefTask.isRunning()).isFalse();
        assertThat(brief.tasks().get(0).createdAt())
                .isBetween(briefDeadline.minus(SHORT.dividedBy(2)).minusSeconds(15), briefDeadline);
        assertThat(Logins.of(brief).failed()).isZero();
    }

    @Scenario
    void stopsOnlyTheTaskWhoseFileWasRewritten() {
        TaskDefinition definition =
                configTask("web").label("leasewatch.restart", "stop").register();
        Service web = running.cluster().service("web", definition).count(3).start();

        assertOnlyTheRewrittenTaskIsReplaced(web);
        assertThat(web.lowestHealthy()).isEqualTo(2);
    }

    @Scenario
    void replacesADaemonOnOneHostWithoutTouchingTheOthers() {
        running.cluster().addHost();
        running.cluster().addHost();
        Service daemon = running.cluster()
                .service("logs", configTask("logs").register())
                .daemon()
                .start();

        assertOnlyTheRewrittenTaskIsReplaced(daemon);
        assertThat(daemon.lowestHealthy()).isOne();
    }

    @Scenario
    void replacesEveryTaskWhoseLeaseWasRevokedWithDaysOnItsClock() {
        Service api = start(running, "revoked", Duration.ofDays(3), 2);
        List<Task> old = api.tasks();
        old.forEach(task -> running.awaitVerdict(task, "fresh"));

        sandbox.vault().revokePrefix("database/creds/restart-revoked");

        assertThat(awaitEvent("finding-closed", api).path("reason").asText()).isEqualTo("lease-gone");
        assertThat(api.tasks())
                .hasSize(2)
                .doesNotContainAnyElementsOf(old)
                .allSatisfy(task -> assertThat(Logins.of(task).failed()).isZero());
        assertThat(running.events("action-taken", api)).hasSize(1);
    }

    @Scenario
    void replacesATaskWhoseRenewerDiedAndNeverOneThatRenewsOnTime() {
        Service alive = start(running, "renews", SHORT, 1);
        Service dead = start(running, "hangs", SHORT, 1);
        Task old = dead.tasks().get(0);

        old.container(AppTask.AGENT).suspend();

        JsonNode opened = awaitEvent("finding-opened", dead);
        awaitEvent("action-verified", dead);
        assertThat(opened.path("reason").asText()).isEqualTo("lease-expiring");
        assertThat(dead.tasks().get(0).createdAt()).isBefore(time(opened.path("deadline")));
        assertThat(old.isRunning()).isFalse();
        assertThat(alive.allTasks()).hasSize(1);
        assertThat(running.events("finding-opened", alive)).isEmpty();
    }

    private static Service start(Watchdog watchdog, String name, Duration ttl, int tasks) {
        return watchdog.cluster()
                .service(name, databaseTask(watchdog, name, ttl).register())
                .count(tasks)
                .start();
    }

    private static AppTask databaseTask(Watchdog watchdog, String name, Duration ttl) {
        return watchdog.databaseTask(name, sandbox.databaseRole("restart-" + name, ttl, Duration.ofDays(9)));
    }

    private static JsonNode awaitEvent(String type, Service service) {
        Wait.until(
                () -> type + " for " + service + "\n" + running.stack().logs(),
                () -> !running.events(type, service).isEmpty());
        return running.events(type, service).get(0);
    }

    private static Instant time(JsonNode text) {
        return Instant.parse(text.asText());
    }

    /** A file with no Vault source, as a Consul template would render it. Such files that change together go in waves. */
    private static AppTask configTask(String family) {
        return sandbox.appTask("restart-" + family)
                .templateText("upstream 10.0.0.1", "/secrets/upstreams.conf")
                .app("busybox:1.0.0", "sleep", "3600")
                .reportsTo(running.stack())
                .label("leasewatch.secret.upstreams.file", "/secrets/upstreams.conf")
                .label("leasewatch.secret.upstreams.sources", "none")
                .label("leasewatch.settle", "1s")
                .label("leasewatch.soak", "0");
    }

    private static void assertOnlyTheRewrittenTaskIsReplaced(Service service) {
        List<Task> before = service.tasks();
        before.forEach(task -> running.awaitVerdict(task, "fresh"));
        Task rewritten = before.get(0);

        Directories.write(rewritten.volume("secrets").resolve("upstreams.conf"), "upstream 10.0.0.2");

        JsonNode opened = awaitEvent("finding-opened", service);
        assertThat(opened.path("reason").asText()).isEqualTo("render-drift");
        assertThat(Json.strings(opened.path("tasks"))).containsExactly(rewritten.arn());
        awaitEvent("finding-closed", service);
        assertThat(service.tasks())
                .hasSameSizeAs(before)
                .containsAll(before.subList(1, before.size()))
                .doesNotContain(rewritten);
    }
}
