package io.leasewatch.e2e.kinds;

import static io.leasewatch.sandbox.app.AppTask.AGENT;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.process.Server;
import java.time.Instant;
import java.util.List;

/** A lease ends with its token, so these vary what can be seen of that token. */
abstract class TokenScenarios extends Scenarios {
    TokenScenarios(Watchdog watchdog) {
        super(watchdog);
    }

    private static void addCache(ObjectNode task) {
        for (var variable : task.findParents("value")) {
            if (variable.path("name").asText().equals("VAULT_LOCAL_CONFIG")) {
                var config = (ObjectNode) Json.parse(variable.path("value").asText());
                ((ObjectNode) variable)
                        .put("value", config.set("cache", Json.object()).toString());
            }
        }
    }

    @Scenario
    void aReissuedLeaseWaitsOnlyIfItsTokensEndIsKnown() {
        String path = sandbox.databaseRole(name, ofHours(8), ofDays(1));
        String renews =
                vault.auth().policy(name + "-app", "path \"auth/token/renew-self\" { capabilities = [\"update\"] }");
        var withoutLookup = vault.auth()
                .appRole(
                        name + "-hidden",
                        Json.object(
                                "token_policies",
                                vault.auth().appPolicy() + "," + renews,
                                "token_no_default_policy",
                                true));
        Task cached = start(
                "cached",
                aTask().database(path)
                        .login(vault.auth().agentRole(name, ofHours(1), ofDays(1)))
                        .edit(TokenScenarios::addCache));
        Task hidden = start("hidden", aTask().database(path).login(withoutLookup));
        Auditor auditor = auditor();
        assertThat(auditor.awaitFresh(cached).warnings()).noneMatch(warning -> warning.contains("can end it unseen"));
        assertThat(auditor.awaitFresh(hidden).warnings()).anyMatch(warning -> warning.contains("can end it unseen"));

        cached.container(AGENT).restart();
        hidden.container(AGENT).restart();

        TaskReport waiting = auditor.await(cached, "render-drift");
        assertThat(waiting.plan().heldBy()).as(waiting.toString()).isEqualTo("not-due");
        assertThat(waiting.plan().until()).isBefore(Instant.now().plus(ofHours(1)));
        assertThat(auditor.await(hidden, "render-drift")).matches(OneTagScenarios::restartsNow);
    }

    @Scenario
    void aCertificateWithALeaseWaitsNoLongerThanItsToken() {
        String path = vault.engines().pkiRole(name, ofDays(30));
        vault.write(
                "pki/roles/" + name,
                Json.object("allow_any_name", true, "key_type", "ec", "ttl", "720h", "generate_lease", true));
        Task task = start(aTask().template("pki", "/secrets/tls.crt")
                .template("pki-cert", "/secrets/tls.pem")
                .env(AGENT, "PKI_PATH", path)
                .env(AGENT, "PKI_CERT_PATH", path)
                .login(vault.auth().agentRole(name, ofHours(1), ofDays(1))));
        Auditor auditor = auditor();
        assertThat(auditor.awaitFresh(task).warnings())
                .as("pkiCert can't name its lease")
                .anyMatch(warning -> warning.contains("generate_lease"));
        String accessor = Directories.read(task.volume("secrets").resolve("tls.crt.sources"))
                .lines()
                .toList()
                .get(1)
                .split(" ", -1)[2];

        task.container(AGENT).restart();

        TaskReport reissued = auditor.await(task, "render-drift");
        assertThat(reissued.plan().heldBy()).isEqualTo("not-due");
        assertThat(reissued.plan().until()).isBefore(Instant.now().plus(ofHours(1)));

        vault.write("auth/token/revoke-accessor", Json.object("accessor", accessor));

        assertThat(auditor.await(task, "render-drift", "lease-gone", "cert-revoked")
                        .plan()
                        .heldBy())
                .isNull();
    }

    @Scenario
    void aSmallerGrantIsNoCeilingAndARateLimitIsNoProof() {
        Task task = start(aTask().database(sandbox.databaseRole(name, ofHours(8), ofDays(9))));
        Auditor auditor = auditor();
        auditor.awaitFresh(task);
        letTheClocksMarginPass();

        vault.write("auth/approle/role/" + name, Json.object("token_ttl", "1h"));
        vault.write(
                "auth/token/renew-accessor",
                Json.object("accessor", sourcesLine(task, "db.env").get(2)));

        assertThat(source(auditor.of(task)).ceiling()).isCloseTo(Instant.now().plus(ofDays(1)), within(ofMinutes(5)));
        assertThat(source(auditorWithout("auth/approle/").of(task)).ceiling())
                .as("without the optional right")
                .isCloseTo(Instant.now().plus(ofHours(1)), within(ofMinutes(5)));
        for (String prefix : List.of("auth/token/lookup-accessor", "database/roles/")) {
            try (Server limited = VaultProxy.limiting(prefix, vault, sandbox.processes())) {
                assertThat(reasons(auditor.with("VAULT_ADDR", limited.url()).of(task)))
                        .containsExactly("source-unreachable");
            }
        }
    }
}
