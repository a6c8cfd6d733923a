package io.leasewatch.e2e.kinds;

import static io.leasewatch.sandbox.app.AppTask.AGENT;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.audit.TaskReport.FindingReport;
import io.leasewatch.core.audit.TaskReport.SecretReport;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Tasks that are not built as the examples are: their own templates, sidecars, and apps that ignore a signal. */
class OwnSetUpsTest extends Scenarios {
    private static Watchdog stack;

    OwnSetUpsTest() {
        super(stack);
    }

    @BeforeAll
    static void deploy() {
        stack = Watchdog.deploy(
                Sandbox.shared(),
                "own-set-ups",
                Map.of("Mode", "enforce", "EnableExec", "true", "IgnoreSecrets", "OTHER, DD_*"));
    }

    @AfterAll
    static void close() {
        stack.close();
    }

    private static SecretReport secret(TaskReport task) {
        return task.secrets().get(0);
    }

    private String writeKv() {
        return vault.engines().putKv2(name, Map.of("KEY", UUID.randomUUID().toString()));
    }

    private AppTask signalledForKv(AppTask task) {
        return task.template("kv2", "/secrets/kv2.env")
                .env(AGENT, "KV2_PATH", writeKv())
                .renderInterval(ofSeconds(1))
                .label("leasewatch.change-mode", "signal");
    }

    /** The first task to get a new signal is watched for as long as its health checks take to fail. */
    private static void checkTheAgentsHealthOften(ObjectNode definition) {
        ((ObjectNode) definition.at("/containerDefinitions/0/healthCheck"))
                .put("interval", 5)
                .put("retries", 1);
    }

    private static void letTheAgentStayDown(ObjectNode definition) {
        var agent = (ObjectNode) definition.path("containerDefinitions").get(0);
        agent.put("essential", false).remove("restartPolicy");
    }

    @Scenario
    void aLeaseInATeamsOwnTemplateIsNeverCalledFresh() throws IOException {
        String path = sandbox.databaseRole(name, ofHours(1), ofDays(1));
        String template = "{{ with secret \"%s\" }}{{ .Data.username }} {{ .Data.password }}{{ end }}".formatted(path);
        Task task = start(aTask().templateText(template, "/secrets/db")
                .templateText("upstream 10.0.0.1", "/secrets/routes")
                .edit(OwnSetUpsTest::letTheAgentStayDown));
        Service service = task.service().orElseThrow();
        Auditor auditor = auditor();
        auditor.await(task, entry -> entry.secrets().size() == 2);
        String[] login = Files.readString(task.volume("secrets").resolve("db")).split(" ", 2);
        assertThat(sandbox.postgres().accepts(login[0], login[1])).isTrue();

        vault.revokePrefix(path);
        Wait.until("the login to be refused", () -> !sandbox.postgres().accepts(login[0], login[1]));

        Report report = auditor.report();
        assertThat(report.exitCode()).isEqualTo(3);
        assertThat(reasons(Auditor.of(task, report))).containsExactly("no-evidence", "no-evidence");
        assertThat(report.coverage().depth().file()).isEqualTo(2);

        service.tag("leasewatch.secret.routes.file", "/secrets/routes");
        service.tag("leasewatch.secret.routes.sources", "none");
        task.container(AGENT).kill();

        TaskReport narrowed = auditor.await(
                task,
                entry -> entry.warnings().stream()
                        .anyMatch(warning -> warning.contains("the Agent in container vault-agent has stopped")));
        assertThat(narrowed.secrets())
                .extracting(SecretReport::name, SecretReport::verdict, SecretReport::depth)
                .containsExactly(tuple("routes", "fresh", "file"));
        assertThat(narrowed.warnings()).anyMatch(warning -> warning.contains("not watched: \"/secrets/db\""));
    }

    @Scenario
    void aCertificateInASideFileIsJudgedByItsOwnExpiry() {
        String template = """
                {{- with pkiCert "%s" "common_name=shop.example.com" -}}
                {{ .Cert }}{{ .CA }}{{ .Key }}
                {{- .Cert | writeToFile "/secrets/side.crt" "" "" "0644" -}}
                {{- end -}}""".formatted(vault.engines().pkiRole(name, ofSeconds(30)));
        Task task = start(aTask().templateText(template, "/secrets/tls.pem").label("leasewatch.sources", "none"));

        task.container(AGENT).suspend();

        TaskReport ending = auditor()
                .await(
                        task,
                        entry -> reasons(entry).stream()
                                        .filter("cert-expiring"::equals)
                                        .count()
                                == 2);
        assertThat(ending.findings())
                .extracting(FindingReport::secret)
                .contains("/secrets/side.crt", "/secrets/tls.pem");
        assertThat(ending.plan().action()).isEqualTo("redeploy");
    }

    @Scenario
    void aFileThatBecameTheEnvironmentNeedsARestartThoughNoLabelSaysSo() {
        Task task = start(signalledForKv(aTask()).envFile("/secrets/kv2.env"));
        Auditor auditor = auditor();
        assertThat(auditor.awaitFresh(task).warnings()).anyMatch(warning -> warning.contains("exec --env-file"));

        writeKv();

        TaskReport stale = auditor.await(task, "render-drift", "source-changed");
        assertThat(stale.plan().action()).isEqualTo("redeploy");
        assertThat(secret(stale).depth()).isEqualTo("source");
    }

    @Scenario
    void withOnlyAVaultLabelTheSignalWaitsForTheAgent() {
        AppTask unhooked = signalledForKv(sandbox.appTask(name).app("busybox:1.0.0", "sleep", "3600"));
        Task task = start(
                unhooked.label("leasewatch.secret.kv.vault", "secret/" + name).label("leasewatch.settle", "0"));

        writeKv();

        TaskReport stale = auditor().await(task, "source-changed");
        assertThat(stale.plan().action()).isEqualTo("signal");
        assertThat(stale.plan().heldBy()).isEqualTo("awaiting-render");
        assertThat(secret(stale).depth()).isEqualTo("time");
    }

    @Scenario
    void anAppThatMustConfirmAndIgnoresItsSignalStaysStale() {
        AppTask deaf = signalledForKv(aTask())
                .app("busybox:1.0.0", "sh", "-c", "trap 'echo ignored' HUP; while :; do sleep 1 & wait; done")
                .label("leasewatch.confirm", "2s")
                .label("leasewatch.on-failure", "alert")
                .edit(OwnSetUpsTest::checkTheAgentsHealthOften);
        Task task = stack.cluster()
                .service("deaf", deaf.register())
                .enableExec()
                .start()
                .tasks()
                .get(0);
        stack.awaitAudit(task, entry -> entry.at("/secrets/0/evidence").asText().equals("confirmed"));

        writeKv();
        stack.sweepUntil(
                "the signal to count as failed",
                () -> stack.audit(task).at("/plan/heldBy").asText().equals("reload-failed"));

        JsonNode entry = stack.audit(task);
        assertThat(entry.path("verdict").asText()).isEqualTo("stale");
        assertThat(entry.at("/plan/why").asText()).endsWith("the app noted no load within 2s");
        assertThat(task.container(AppTask.APP).output()).contains("ignored");
    }

    @Scenario
    void theStacksAuditLeavesOutIgnoredAndFinishedContainersSecretsAndWatchesALogDrivers() {
        String key = sandbox.secret(name + "/key", "value");
        ObjectNode app = busybox("app", "OWN", key, "sleep", "3600");
        app.setAll(Json.object(
                "dependsOn", List.of(Json.object("containerName", "migrate", "condition", "SUCCESS")),
                "logConfiguration",
                        Json.object(
                                "logDriver",
                                "splunk",
                                "secretOptions",
                                List.of(Json.object("name", "splunk-token", "valueFrom", key)))));
        List<ObjectNode> containers = List.of(
                app,
                busybox("migrate", "ADMIN_PASSWORD", key, "true").put("essential", false),
                busybox("datadog-agent", "DD_API_KEY", key, "sleep", "3600"),
                busybox("xray-daemon", "XRAY_KEY", key, "sleep", "3600"));
        Task task = only(stack.cluster()
                .service(
                        "sidecars",
                        sandbox.ecs().register(Json.object("family", name, "containerDefinitions", containers))));

        JsonNode entry = stack.audit(task);

        assertThat(entry.path("secrets"))
                .extracting(
                        secret -> secret.path("name").asText(),
                        secret -> secret.path("sidecar").asBoolean())
                .containsExactly(tuple("OWN", false), tuple("log-driver.splunk-token", false), tuple("XRAY_KEY", true));
        assertThat(Json.strings(entry.path("ignored"))).containsExactly("datadog-agent/DD_API_KEY");
    }

    private static ObjectNode busybox(String container, String variable, String valueFrom, String... command) {
        return Json.object(
                "name",
                container,
                "image",
                "busybox:1.0.0",
                "command",
                List.of(command),
                "secrets",
                List.of(Json.object("name", variable, "valueFrom", valueFrom)));
    }
}
