package io.leasewatch.e2e.kinds;

import static io.leasewatch.sandbox.app.AppTask.AGENT;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.ecs.Task;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** With one tag, each certificate that a task holds is judged, and one that can't be read is not called fresh. */
abstract class HeldCertificateScenarios extends OneTagScenarios {
    HeldCertificateScenarios(Watchdog watchdog, Path log) {
        super(watchdog, log);
    }

    private static String issue(String path, String commonName, String ttl) {
        return "{{ with secret \"%s\" \"common_name=%s\" \"ttl=%s\" }}{{ .Data.certificate }}\n{{ end }}"
                .formatted(path, commonName, ttl);
    }

    private String mayUpdate(String path) {
        return vault.auth().policy(name + "-app", "path \"" + path + "\" { capabilities = [\"update\"] }");
    }

    @Scenario
    void byTheLogEachOfTwoCertificatesFromOneRoleIsJudged() {
        tokensLast(ofHours(1));
        String path = vault.engines().pkiRole(name, ofDays(30));
        Task sound = startTagged("sound", once(untouched(issue(path, "a", "24h") + issue(path, "b", "24h"))));
        Task firstEnds = startTagged("first", once(untouched(issue(path, "a", "6s") + issue(path, "b", "24h"))));
        Task secondEnds = startTagged("second", once(untouched(issue(path, "a", "24h") + issue(path, "b", "6s"))));
        Auditor auditor = auditor().withLog(log);

        for (Task task : List.of(firstEnds, secondEnds)) {
            assertThat(auditor.await(task, "cert-expiring")).matches(OneTagScenarios::restartsNow);
        }
        assertThat(auditor.of(sound).verdict()).isEqualTo("fresh");
    }

    @Scenario
    void aMountWithIssuerInItsNameIsToldFromAnIssuerOfAMount() {
        String mount = name + "/issuer/prod";
        vault.write("sys/mounts/" + mount, Json.object("type", "pki"));
        vault.write(
                mount + "/root/generate/internal",
                Json.object("common_name", "CA", "key_type", "ec", "ttl", "720h", "issuer_name", "root"));
        vault.write(mount + "/roles/app", Json.object("allow_any_name", true, "key_type", "ec"));
        tokensLast(ofHours(1), mayUpdate(mount + "/*"));
        Task task = startTagged(
                "api",
                adopted(untouched(issue(mount + "/issue/app", "a", "24h")
                        + issue(mount + "/issuer/root/issue/app", "b", "24h"))));
        Auditor auditor = auditor();

        TaskReport fresh = auditor.awaitFresh(task);
        assertThat(auditor.withLog(log).of(task).verdict()).isEqualTo("fresh");

        fresh.secrets()
                .get(0)
                .sources()
                .forEach(each -> vault.write(
                        mount + "/revoke",
                        Json.object("serial_number", each.held().replace("serial ", ""))));
        assertThat(reasons(auditor.of(task))).containsExactly("cert-revoked", "cert-revoked");
    }

    @Scenario
    void anEncryptedKeyStoreIsUnknownUntilItsAdviceIsFollowed() throws Exception {
        tokensLast(ofHours(1));
        String pem = vault.write(vault.engines().pkiRole(name, ofSeconds(1)), Json.object("common_name", "a"))
                .at("/data/certificate")
                .asText();
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setCertificateEntry(
                "expired",
                CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(pem.getBytes(StandardCharsets.UTF_8))));
        var bytes = new ByteArrayOutputStream();
        store.store(bytes, "a password".toCharArray());
        String path =
                vault.engines().putKv2(name, Map.of("STORE", Base64.getEncoder().encodeToString(bytes.toByteArray())));
        Task task = startTagged("api", adopted(untouched(field(path, "data.STORE | base64Decode"))));
        Auditor auditor = auditor();

        TaskReport unknown = auditor.await(
                task,
                entry -> entry.findings().stream()
                        .anyMatch(finding -> finding.detail().contains("key store")));
        assertThat(reasons(unknown)).containsExactly("no-evidence");
        assertThat(unknown.findings().get(0).detail()).endsWith("set leasewatch.sources=none");

        task.service().orElseThrow().tag("leasewatch.sources", "none");
        auditor.awaitFresh(task);
    }

    @Scenario
    void anSshCertificateThatIsSignedAgainWaitsUntilTheLoadedOneIsDue() {
        vault.write("sys/mounts/" + name, Json.object("type", "ssh"));
        String key = vault.write(name + "/config/ca", Json.object("key_type", "ed25519"))
                .at("/data/public_key")
                .asText()
                .strip();
        vault.write(
                name + "/roles/app",
                Json.object(
                        "key_type",
                        "ca",
                        "allow_user_certificates",
                        true,
                        "allowed_users",
                        "app",
                        "default_user",
                        "app"));
        tokensLast(ofHours(1), mayUpdate(name + "/sign/app"));
        String template = "{{ with secret \"" + name + "/sign/app\" \"public_key=" + key
                + "\" \"ttl=%s\" }}{{ .Data.signed_key }}{{ end }}";
        Task ending = startTagged("ending", adopted(once(untouched(template.formatted("10s")))));
        Task task = startTagged("api", adopted(untouched(template.formatted("12h"))));
        Auditor auditor = auditor();
        auditor.awaitFresh(task);

        task.container(AGENT).restart();

        TaskReport signedAgain = auditor.await(task, "render-drift");
        assertThat(signedAgain.plan().heldBy()).isEqualTo("not-due");
        assertThat(signedAgain.plan().until())
                .isBetween(Instant.now().plus(ofHours(11)), Instant.now().plus(ofHours(12)));
        assertThat(auditor.withLog(log).of(task).plan().heldBy())
                .as("with the log as well")
                .isEqualTo("not-due");
        assertThat(auditor.await(ending, "cert-expiring")).matches(OneTagScenarios::restartsNow);
    }
}
