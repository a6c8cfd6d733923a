package io.leasewatch.e2e.kinds;

import static io.leasewatch.sandbox.app.AppTask.AGENT;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.audit.TaskReport.SecretReport;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.ecs.Task;
import java.time.Instant;
import java.util.List;

abstract class CertificateScenarios extends Scenarios {
    CertificateScenarios(Watchdog watchdog) {
        super(watchdog);
    }

    private static List<String> findings(TaskReport task) {
        return task.findings().stream()
                .map(finding -> finding.secret() + " " + finding.reason())
                .toList();
    }

    private static String serialOf(TaskReport task, String file) {
        SecretReport secret = task.secrets().stream()
                .filter(each -> each.file().equals(file))
                .findFirst()
                .orElseThrow();
        return secret.sources().get(0).held().replace("serial ", "");
    }

    @Scenario
    void aNewCertificateCanWaitAndARevokedOneCannot() {
        String path = vault.engines().pkiRole(name, ofDays(30));
        Task task = start(aTask().template("pki", "/secrets/tls.crt")
                .template("pki-key", "/secrets/tls.key")
                .template("pki-cert", "/secrets/tls.pem")
                .env(AGENT, "PKI_PATH", path)
                .env(AGENT, "PKI_CERT_PATH", path));
        Auditor auditor = auditor();
        TaskReport fresh = auditor.awaitFresh(task);

        task.container(AGENT).restart();

        TaskReport reissued = auditor.await(task, entry -> entry.findings().size() == 2);
        assertThat(findings(reissued))
                .containsExactlyInAnyOrder("/secrets/tls.crt render-drift", "/secrets/tls.key render-drift");
        assertThat(reissued.plan().heldBy()).isEqualTo("not-due");
        assertThat(reissued.plan().until()).isAfter(Instant.now().plus(ofDays(29)));

        vault.write("pki/revoke", Json.object("serial_number", serialOf(fresh, "/secrets/tls.pem")));

        TaskReport revoked = auditor.of(task);
        assertThat(findings(revoked))
                .contains("/secrets/tls.pem cert-revoked")
                .doesNotContain("/secrets/tls.crt cert-revoked");
        assertThat(revoked.plan().heldBy()).isNotEqualTo("not-due");

        vault.write("pki/revoke", Json.object("serial_number", serialOf(fresh, "/secrets/tls.crt")));

        assertThat(findings(auditor.of(task)))
                .contains("/secrets/tls.crt cert-revoked", "/secrets/tls.key cert-revoked");
    }

    @Scenario
    void anUnstoredCertificateNearItsEndInAnUnchangedFileNeedsARestart() {
        String path = vault.engines().pkiRole(name, ofSeconds(30));
        vault.write(
                "pki/roles/" + name,
                Json.object("allow_any_name", true, "key_type", "ec", "ttl", 30, "no_store", true));
        Task task = start(aTask().template("pki", "/secrets/tls.crt")
                .env(AGENT, "PKI_PATH", path)
                .label("leasewatch.change-mode", "signal"));

        task.container(AGENT).suspend();

        TaskReport ending = auditor().await(task, entry -> entry.plan().action().equals("redeploy"));
        assertThat(reasons(ending)).contains("cert-expiring");
        assertThat(source(ending).state()).endsWith("not stored in Vault");
    }

    @Scenario
    void withoutTheHookACertificateLastsAsLongAsItsRoleAllowsEvenBeyondItsMount() {
        vault.write("sys/mounts/" + name, Json.object("type", "pki", "config", Json.object("max_lease_ttl", "48h")));
        vault.write(name + "/root/generate/internal", Json.object("common_name", "CA", "key_type", "ec", "ttl", "48h"));
        vault.write("sys/mounts/" + name + "/tune", Json.object("max_lease_ttl", "1h", "default_lease_ttl", "1h"));
        vault.write(
                name + "/roles/app",
                Json.object("allow_any_name", true, "key_type", "ec", "ttl", "1h", "max_ttl", "8h"));
        long expiration = vault.write(name + "/issue/app", Json.object("common_name", "a", "ttl", "8h"))
                .at("/data/expiration")
                .asLong();
        assertThat(Instant.ofEpochSecond(expiration)).isAfter(Instant.now().plus(ofHours(7)));
        Task young = aBareTask("young", name + "/issue/app");
        young.backdate(ofHours(2));
        Task old = aBareTask("old", name + "/issue/app");
        old.backdate(ofHours(8));

        Report report =
                auditor(vault.auth().policy(name, readOf(name + "/roles/*"))).report();

        assertThat(reasons(Auditor.of(young, report))).containsExactly("no-evidence");
        assertThat(reasons(Auditor.of(old, report))).containsExactly("cert-expiring");
    }
}
