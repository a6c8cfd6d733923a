package io.leasewatch.sandbox.vault;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.process.Finished;
import io.leasewatch.sandbox.stack.Stack;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class VaultTest {
    private final Sandbox sandbox = Sandbox.shared();
    private final String name = "vault-" + UUID.randomUUID();

    @Test
    void aFunctionLogsInWithItsOwnRoleAndCanReadNoSecretValue() {
        Vault vault = sandbox.vault();
        String secret = vault.engines().putKv2(name, Map.of("k", "v"));
        Stack stack = sandbox.deploy(name, Map.of());

        String token = logIn(stack.function("SweepFunction").caller()).orThrow();

        try (AuditLog log = vault.countRequests()) {
            assertThat(vault.request("GET", "secret/metadata/" + name, "", token)
                            .statusCode())
                    .isEqualTo(200);
            assertThat(vault.request("GET", secret, "", token).statusCode()).isEqualTo(403);
            assertThat(log.byCaller("secret/")).hasSize(1).containsValue(2L);
        }
        assertThat(logIn(stack.function("ReceiveFunction").caller()).stderr()).contains("does not belong to the role");
    }

    @Test
    void aRotatedStaticPasswordStopsWorking() {
        Vault vault = sandbox.vault();
        String path = vault.engines().staticRole(sandbox.postgres(), name, Duration.ofHours(1));
        String password = vault.read(path).at("/data/password").asText();
        assertThat(sandbox.postgres().accepts(name, password)).isTrue();

        vault.engines().rotateStaticRole(name);

        assertThat(sandbox.postgres().accepts(name, password)).isFalse();
    }

    @Test
    void servesTlsAndKeepsItsSecretsThroughASeal() {
        try (Vault vault = Vault.withTls(sandbox.processes())) {
            String secret = vault.engines().putKv1("app", Map.of("k", "v"));
            String issue = vault.engines().pkiRole("app", Duration.ofHours(1));

            vault.seal();
            assertThat(vault.request("GET", secret, "", vault.rootToken()).statusCode())
                    .isEqualTo(503);
            vault.unseal();

            assertThat(vault.address()).startsWith("https://");
            assertThat(vault.read(secret).at("/data/k").asText()).isEqualTo("v");
            assertThat(vault.write(issue, Json.object("common_name", "localhost"))
                            .at("/data/certificate")
                            .asText())
                    .contains("BEGIN CERTIFICATE");
        }
    }

    @Test
    void theStandbyTakesOverAfterAStepDown() {
        try (VaultPair pair = new VaultPair(sandbox.processes())) {
            String secret = pair.active().engines().putKv2("app", Map.of("k", "v"));

            Vault successor = pair.stepDown();
            Wait.until("the standby to lead", successor::isActive);

            assertThat(successor).isSameAs(pair.nodes().get(1));
            assertThat(successor.read(secret).at("/data/data/k").asText()).isEqualTo("v");
        }
    }

    private Finished logIn(Caller caller) {
        return sandbox.processes()
                .tool("vault", "login", "-token-only", "-method=aws", "role=" + name)
                .env(sandbox.aws().environment(caller))
                .env("VAULT_ADDR", sandbox.vault().address())
                .run();
    }
}
