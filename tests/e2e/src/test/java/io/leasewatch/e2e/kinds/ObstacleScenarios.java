package io.leasewatch.e2e.kinds;

import static io.leasewatch.sandbox.app.AppTask.AGENT;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.vault.Vault;
import io.leasewatch.sandbox.vault.VaultPair;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What Vault can show about whether a new task could start, and problems that show nothing of the kind. */
abstract class ObstacleScenarios extends Scenarios {
    ObstacleScenarios(Watchdog watchdog) {
        super(watchdog);
    }

    private static String holdOf(TaskReport task) {
        return task.plan().heldBy() + ": " + task.plan().advice();
    }

    @Scenario
    void aDeletedConnectionHoldsTheRestartForADeadLease() {
        String path = databaseAt(vault);
        Task task = start(aTask().database(path).login(loginThatMayRead(path, "service")));
        Auditor auditor = auditor(vault.auth()
                .policy(
                        name,
                        readOf(name + "/roles/*") + "path \"" + name + "/config/\" { capabilities = [\"list\"] }"));
        auditor.awaitFresh(task);
        vault.revokePrefix(path);
        assertThat(auditor.of(task).plan().heldBy()).isNull();

        vault.delete(name + "/config/main");

        assertThat(vault.request("GET", path, "", vault.rootToken()).statusCode())
                .isEqualTo(500);
        assertThat(holdOf(auditor.of(task))).startsWith("source-unavailable").contains("config/main is deleted");
    }

    @Scenario
    void aCaThatWouldRefuseAnotherCertificateHoldsAndSoDoesADisabledEngine() {
        String path = name + "/issue/app";
        vault.write("sys/mounts/" + name, Json.object("type", "pki"));
        vault.write(name + "/root/generate/internal", Json.object("common_name", "CA", "key_type", "ec", "ttl", "48h"));
        vault.write(name + "/roles/app", Json.object("allow_any_name", true, "key_type", "ec", "ttl", "8h"));
        String mayIssue = vault.auth().policy(name + "-app", "path \"" + path + "\" { capabilities = [\"update\"] }");
        Task task = start(aTask().template("pki", "/secrets/tls.crt")
                .env(AGENT, "PKI_PATH", path)
                .login(vault.auth().appRole(name, Json.object("token_policies", mayIssue))));
        Auditor withNoRule = auditor();
        Auditor auditor = auditor(vault.auth().policy(name, readOf(name + "/roles/*") + readOf(name + "/issuer/+")));
        auditor.awaitFresh(task);
        vault.write(
                name + "/revoke",
                Json.object("serial_number", sourcesLine(task, "tls.crt").get(2)));
        assertThat(auditor.of(task).plan().heldBy()).isNull();

        vault.write(
                name + "/root/generate/internal",
                Json.object("common_name", "Brief", "issuer_name", "brief", "key_type", "ec", "ttl", "12h"));
        vault.write(name + "/config/issuers", Json.object("default", "brief"));
        assertThat(auditor.of(task).plan().heldBy())
                .as("under a CA that outlasts a new certificate")
                .isNull();
        vault.write(
                name + "/root/generate/internal",
                Json.object("common_name", "Last", "issuer_name", "last", "key_type", "ec", "ttl", "2h"));
        vault.write(name + "/config/issuers", Json.object("default", "last"));

        assertThat(vault.request("POST", path, "{\"common_name\": \"a\"}", vault.rootToken())
                        .statusCode())
                .isEqualTo(400);
        assertThat(holdOf(auditor.of(task))).startsWith("source-unavailable").contains("too soon");
        assertThat(holdOf(withNoRule.of(task))).contains("too soon");

        vault.write(name + "/issuer/last", Json.object("issuer_name", "last", "leaf_not_after_behavior", "truncate"));
        assertThat(auditor.of(task).plan().heldBy()).isNull();

        vault.delete("sys/mounts/" + name);
        assertThat(auditor.of(task).findings())
                .anyMatch(finding -> finding.detail().contains("no secrets engine"));
    }

    @Scenario
    void secretsThatCannotBeJudgedDoNotBlockTheRestartForADeadLease() {
        String database = sandbox.databaseRole(name, ofHours(8), ofDays(1));
        String kv1 = vault.engines().putKv1(name, Map.of("KEY", "1"));
        vault.engines().putKv2(name + "/kept", Map.of("KEY", "1"));
        vault.engines().putKv2(name + "/removed", Map.of("KEY", "1"));
        String folder = """
                {{- $content := "" }}{{ $sources := "" -}}
                {{- range secrets "secret/metadata/NAME" }}{{ $path := print "secret/data/NAME/" . }}{{ with secret $path -}}
                {{- $content = printf "%s%s=%s\\n" $content $path .Data.data.KEY -}}
                {{- $sources = printf "%skv2 %s %v %s\\n" $sources $path .Data.metadata.version .Data.metadata.created_time -}}
                {{- end }}{{ end -}}
                {{- printf "%ssha256 %s\\n" $sources (sha256Hex $content) | writeToFile "/secrets/folder.sources" "" "" "0644" -}}
                {{- $content -}}
                """.replace("NAME", name);
        String mayList = vault.auth().policy(name + "-app", "path \"secret/metadata/*\" { capabilities = [\"list\"] }");
        Task task = start(aTask().database(database)
                .templateText(folder, "/secrets/folder")
                .template("kv1", "/secrets/kv1.env")
                .env(AGENT, "KV1_PATH", kv1)
                .template("lease", "/secrets/lease.json")
                .env(AGENT, "LEASE_PATH", "secret/data/" + name + "/kept")
                .renderInterval(ofSeconds(1))
                .login(vault.auth()
                        .appRole(
                                name,
                                Json.object(
                                        "token_policies", List.of(vault.auth().appPolicy(), mayList)))));
        Auditor auditor = auditor();
        auditor.await(
                task,
                entry -> entry.secrets().size() == 4
                        && entry.secrets().stream()
                                .allMatch(secret -> secret.evidence().equals("confirmed")));

        vault.delete("secret/metadata/" + name + "/removed");
        vault.revokePrefix(database);

        TaskReport dead = auditor.await(task, "lease-gone", "render-drift", "source-deleted", "source-unreachable");
        assertThat(dead.plan()).isEqualTo(new TaskReport.PlanReport("redeploy", null, null, null, null, false, null));
    }

    @Scenario
    void aLeaseFromAnotherVaultIsNotGoneAndASealThereHoldsAnAgentsTask() {
        try (Vault other = Vault.dev(sandbox.processes())) {
            String path = databaseAt(other);
            String policy = other.auth().policy(name, readOf(path));
            Task leased = start(aTask().vault(other)
                    .database(path)
                    .login(other.auth().appRole(name, Json.object("token_policies", policy))));

            TaskReport foreign = auditor()
                    .await(
                            leased,
                            entry -> entry.findings().stream()
                                    .anyMatch(finding -> finding.detail().contains("another Vault")));
            assertThat(foreign.verdict()).isEqualTo("unknown");
            leased.service().orElseThrow().delete();

            String secret = sandbox.secret(name, "one");
            Task injected = only(cluster.service(
                            "injected",
                            sandbox.ecs()
                                    .register(Json.object(
                                            "family",
                                            name + "-injected",
                                            "containerDefinitions",
                                            List.of(
                                                    Json.object(
                                                            "name",
                                                            "app",
                                                            "image",
                                                            "app:1.0.0",
                                                            "secrets",
                                                            List.of(Json.object("name", "KEY", "valueFrom", secret)),
                                                            "dockerLabels",
                                                            Map.of("leasewatch.settle", "0")),
                                                    Json.object(
                                                            "name",
                                                            AGENT,
                                                            "image",
                                                            "hashicorp/vault:2.0.1",
                                                            "command",
                                                            List.of("agent"))))))
                    .bare());
            injected.backdate(ofHours(1));
            Auditor ofOther = new Auditor(sandbox, name)
                    .with("VAULT_ADDR", other.address())
                    .with("VAULT_TOKEN", other.rootToken());
            ofOther.await(
                    injected,
                    entry -> entry.plan().action().equals("redeploy")
                            && entry.plan().heldBy() == null);

            other.seal();

            assertThat(holdOf(ofOther.of(injected)))
                    .startsWith("source-unavailable")
                    .contains("sealed");
        }
    }

    /** It needs a Vault on raft storage, and so a stack of its own. */
    @Scenario
    void aRestoredVaultHoldsTheRestartForALeaseThatItForgot() {
        try (VaultPair pair = new VaultPair(sandbox.processes());
                Watchdog own = Watchdog.deploy(sandbox, name, pair.active(), Watchdog.ENFORCE)) {
            Vault server = pair.active();
            String database = server.engines().databaseRole(sandbox.postgres(), name, ofHours(8), ofDays(1));
            String kv = server.engines().putKv2(name, Map.of("KEY", "1"));
            Path snapshot = pair.snapshot();
            own.sweep();
            server.engines().putKv2(name, Map.of("KEY", "2"));
            Task reader = start(
                    "reader",
                    aTask().vault(server)
                            .reportsTo(own.stack())
                            .template("kv2", "/secrets/kv2.env")
                            .env(AGENT, "KV2_PATH", kv));
            Task leased = start("leased", own.databaseTask("leased", database).app("busybox:1.0.0", "sleep", "3600"));
            own.awaitVerdict(reader, "fresh");
            own.awaitVerdict(leased, "fresh");
            own.sweep();

            pair.restore(snapshot);

            JsonNode held = own.awaitVerdict(leased, "stale");
            own.sweep();
            assertThat(held.at("/plan/advice").asText()).contains("restored from an older snapshot");
            assertThat(held.required("atRisk").asBoolean()).isTrue();
            assertThat(own.audit(reader).toString()).contains("holds version 2");
            assertThat(leased.service().orElseThrow().allTasks()).containsExactly(leased);
        }
    }
}
