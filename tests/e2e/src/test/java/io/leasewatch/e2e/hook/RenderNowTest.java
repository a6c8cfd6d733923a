package io.leasewatch.e2e.hook;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.cli.adopt.AdoptCommand;
import io.leasewatch.e2e.onboard.Commands;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real Agent at its default interval of five minutes, and the real reporter. */
class RenderNowTest extends TakingOrders {
    /** The lease is inside the KV secret's {@code with}, where a pass that lacked the secret would drop it. */
    private static final String OWN =
            "{{ with secret \"%s\" }}{{ .Data.data.key }} {{ with secret \"%s\" }}{{ .Data.username }}{{ end }}{{ end }}";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsEachWantedVersionAtOnceWithOneLeaseAndNoStepBack(boolean cache) throws Exception {
        var name = "render-now-" + cache;
        var vault = Sandbox.shared().vault();
        var database = Sandbox.shared().databaseRole(name, Duration.ofHours(1), Duration.ofHours(1));
        var kv = vault.engines().putKv2(name, Map.of("key", "one"));
        var token = vault.write(
                "auth/token/create",
                Json.object("policies", List.of(vault.auth().appPolicy())));
        Files.writeString(root.resolve("token"), token.at("/auth/client_token").asText());
        Files.writeString(root.resolve("own.ctmpl"), OWN.formatted(kv, database));
        Files.copy(Checkout.file("infra/agent/mixed.ctmpl"), root.resolve("ready.ctmpl"));
        var listener = "cache {}\nlistener \"unix\" { address = \"%s/socket\" tls_disable = true }\n";
        var configuration = Files.writeString(
                root.resolve("agent.hcl"),
                """
                vault { address = "%s" }
                auto_auth { method "token_file" { config = { token_file_path = "%s/token" } } }
                template {
                  source      = "%2$s/own.ctmpl"
                  destination = "%2$s/secrets/own"
                  exec { command = ["/bin/sh", "-c", "/bin/cat %2$s/secrets/own >>%2$s/history; echo >>%2$s/history"] }
                }
                template { source = "%2$s/ready.ctmpl" destination = "%2$s/secrets/ready" }
                """.formatted(vault.address(), root) + (cache ? listener.formatted(root) : ""));
        Commands.run(new AdoptCommand(), List.of(configuration.toString(), "--write"));
        var settings = Map.of("DATABASE_PATH", database, "KV2_PATH", kv, "MIXED_FILE", secrets + "/ready");

        try (var agent = new AgentProcess(configuration, settings)) {
            await().until(() -> Files.exists(secrets.resolve("own")) && Files.exists(secrets.resolve("ready")));
            Files.writeString(
                    secrets.resolve("own.wanted.sources"), "junk\n=\n" + kv + "=x\n", StandardOpenOption.APPEND);
            startReporter();
            await().until(() -> report().renders());
            int version = 1;
            for (var value : List.of("two", "two", "three")) {
                vault.engines().putKv2(name, Map.of("key", value));
                var line = "kv2 " + kv + " " + ++version + " ";
                aws.item.put("wanted", kv + "=" + version);
                for (var file : List.of("own", "ready")) {
                    reported(
                            file,
                            entry -> entry.at("/rendered/sources").toString().contains(line));
                }
            }

            var user = Files.readString(secrets.resolve("own")).split(" ", -1)[1];
            await().untilAsserted(() -> assertThat(
                            Directories.read(root.resolve("history")).lines())
                    .containsExactly("one " + user, "two " + user, "three " + user));
            assertThat(secrets.resolve("ready"))
                    .content()
                    .startsWith("DB_USER=" + user)
                    .endsWith("key=three\n");
            assertThat(vault.read("sys/leases/lookup/" + database + "?list=true")
                            .at("/data/keys"))
                    .hasSize(1);
            assertThat(agent.log()).doesNotContain("[ERROR]");
            assertThat(parsed().files()).hasSize(2);
        }
    }
}
