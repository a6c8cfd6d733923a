package io.leasewatch.e2e.hook;

import static io.leasewatch.sandbox.app.AppTask.AGENT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.leasewatch.core.receipt.SourcesLineParser;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Tools;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Account;
import io.leasewatch.sandbox.ecs.Image;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentTemplatesTest {
    private static final String NAME = "templates";
    private static final String TIME = "\\d{4}-\\S+Z";
    private static final String LEASE = "lease database/creds/templates/\\w+ \\w+\n";
    private static final String KV2 = "kv2 secret/data/templates 1 " + TIME + "\n";
    private static final String CERT = "cert pki/issue/templates [0-9a-f:]+ \\d+\n";

    @TempDir
    Path directory;

    private record Expected(String file, String sources) {}

    private static final Map<String, Expected> TEMPLATES = Map.of(
            "database", new Expected("db.env", LEASE),
            "lease", new Expected("lease.json", LEASE),
            "kv2", new Expected("kv2.env", KV2),
            "kv1", new Expected("kv1.env", "kv1 kv/templates\n"),
            "static-role", new Expected("static.env", "static database/static-creds/templates-static " + TIME + "\n"),
            "pki", new Expected("tls.crt", CERT),
            "pki-key", new Expected("tls.key", CERT),
            "pki-cert", new Expected("tls.pem", "pem pki/issue/templates [A-Za-z0-9+/=]+\n"),
            "mixed", new Expected("app.env", LEASE + KV2));

    @Test
    void everyShippedTemplateRendersAFileThatPairsWithItsSources() throws IOException {
        assertThat(Checkout.file("infra/agent").toFile().list((directory, file) -> file.endsWith(".ctmpl")))
                .hasSize(TEMPLATES.size());
        var sandbox = Sandbox.shared();
        var engines = sandbox.vault().engines();
        var hour = Duration.ofHours(1);
        var database = sandbox.databaseRole(NAME, hour, hour);
        var pki = engines.pkiRole(NAME, hour);
        var values = Map.of("PLAIN", "a $b", "QUOTED", "\"a\"", "SPANS", "a\nINJECTED=b");
        var definition = sandbox.appTask(NAME)
                .app("busybox", "sleep", "600")
                .env(AGENT, "DATABASE_PATH", database)
                .env(AGENT, "LEASE_PATH", database)
                .env(AGENT, "KV2_PATH", engines.putKv2(NAME, values))
                .env(AGENT, "KV1_PATH", engines.putKv1(NAME, values))
                .env(AGENT, "STATIC_PATH", engines.staticRole(sandbox.postgres(), NAME + "-static", hour))
                .env(AGENT, "PKI_PATH", pki)
                .env(AGENT, "PKI_CERT_PATH", pki);
        TEMPLATES.forEach((template, expected) -> definition.template(template, "/secrets/" + expected.file()));
        var cluster = sandbox.ecs().cluster(NAME);
        try {
            var agent = cluster.runTask(definition.register()).awaitRunning().container(AGENT);

            for (var expected : TEMPLATES.values()) {
                var hash = Signatures.sha256(Files.readAllBytes(agent.file("/secrets/" + expected.file())));
                assertThat(agent.file("/secrets/" + expected.file() + ".sources"))
                        .content()
                        .matches(expected.sources() + "sha256 " + hash + "\n");
                assertThat(Files.readAllLines(agent.file("/secrets/" + expected.file() + ".sources")))
                        .filteredOn(line -> !line.startsWith("sha256"))
                        .map(SourcesLineParser::parse)
                        .isNotEmpty();
            }
            assertThat(agent.file("/secrets/kv2.env"))
                    .content()
                    .contains("PLAIN=a $b\n", "QUOTED='\"a\"'\n", "# SPANS")
                    .doesNotContain("INJECTED");
        } finally {
            cluster.clear();
        }
    }

    @Test
    void templatesTellTheTruthInAnAgentWithACache() throws IOException {
        var name = "cached-agent";
        var sandbox = Sandbox.shared();
        var vault = sandbox.vault();
        var hour = Duration.ofHours(1);
        var database = sandbox.databaseRole(name, hour, hour);
        var pki = vault.engines().pkiRole(name, hour);
        vault.write(
                "pki/roles/" + name,
                Json.object("allow_any_name", true, "key_type", "ec", "ttl", "1h", "generate_lease", true));
        var values = new ObjectMapper().readTree("""
                {"store": {"host": "h", "port": 1}, "zones": ["a", "b"], "unset": null,
                 "big": 1234567890123, "on": true, "text": "map[a]"}""");
        vault.engines().putKv2(name, Map.of("a", "b"));
        vault.write("secret/data/cached%20caf%C3%A9+%2520", Json.object("data", values));
        vault.write(vault.engines().putKv1(name, Map.of("a", "b")), values);
        var kv2 = "secret/data/cached%20caf%C3%A9+%2520?x=a/b&version=1";
        var secrets = Files.createDirectory(directory.resolve("secrets"));
        var environment = new HashMap<>(Map.of(
                "DATABASE_PATH",
                database,
                "LEASE_PATH",
                "kv/" + name,
                "KV1_PATH",
                "kv/" + name + "\n",
                "KV2_PATH",
                kv2,
                "PKI_PATH",
                pki));
        var configuration = new StringBuilder("""
                exit_after_auth = true
                vault { address = "%s" }
                cache {}
                listener "unix" {
                  address     = "%s/socket"
                  tls_disable = true
                }
                auto_auth {
                  method "token_file" { config = { token_file_path = "%2$s/token" } }
                }
                """.formatted(vault.address(), directory));
        var token = vault.write("auth/token/create", Json.object("ttl", "1h")).at("/auth/client_token");
        Files.writeString(directory.resolve("token"), token.asText());
        for (var template : List.of("database", "lease", "mixed", "kv1", "kv2", "pki", "pki-key")) {
            var file = secrets.resolve(template);
            environment.put(template.toUpperCase(Locale.ROOT).replace('-', '_') + "_FILE", file.toString());
            configuration.append("template {\n source = \"%s\"\n destination = \"%s\"\n}\n"
                    .formatted(Checkout.file("infra/agent/" + template + ".ctmpl"), file));
        }

        AgentProcess.runOnce(Files.writeString(directory.resolve("agent.hcl"), configuration), environment);

        var softly = new SoftAssertions();
        var lease = "lease database/creds/cached-agent/\\w+ -\n";
        softly.assertThat(secrets.resolve("database.sources")).content().matches(lease + "sha256 \\w+\n");
        softly.assertThat(secrets.resolve("mixed.sources")).content().matches(lease + "kv2 .*\nsha256 \\w+\n");
        softly.assertThat(secrets.resolve("lease.sources"))
                .content()
                .matches("unleased kv/cached-agent\nsha256 \\w+\n");
        softly.assertThat(secrets.resolve("kv1.sources")).content().matches("kv1 kv/cached-agent\nsha256 \\w+\n");
        for (var file : List.of("pki.sources", "pki-key.sources")) {
            softly.assertThat(secrets.resolve(file))
                    .content()
                    .matches("cert .*\nlease pki/issue/cached-agent/\\w+ -\nsha256 \\w+\n");
        }
        for (var file : List.of("kv1", "kv2", "mixed")) {
            softly.assertThat(secrets.resolve(file)).content().endsWith("""
                    big=1234567890123
                    on=true
                    store={"host":"h","port":1}
                    text=map[a]
                    unset=null
                    zones=["a","b"]
                    """);
        }
        softly.assertAll();
        assertThat(SourcesLineParser.parse(Files.readAllLines(secrets.resolve("kv2.sources"))
                                .get(0))
                        .path())
                .isEqualTo("secret/data/cached caf\u00e9+%20");
    }

    @Test
    void theShippedConfigurationLogsInAsTheTaskAndRendersItsFile() throws IOException {
        var name = "shipped-agent";
        var sandbox = Sandbox.shared();
        var auth = sandbox.vault().auth();
        var hour = Duration.ofHours(1);
        auth.awsRole(
                sandbox.aws(), "app", List.of(Account.roleArn(name)), Json.object("token_policies", auth.appPolicy()));
        var image = Image.plain()
                .withFile("/usr/local/bin/vault", Tools.get().program("vault"))
                .withFile("/vault/config/agent.hcl", Checkout.file("infra/agent/agent.hcl"))
                .withFile("/vault/config/mixed.ctmpl", Checkout.file("infra/agent/mixed.ctmpl"));
        sandbox.ecs().images().register(name, image);
        var definition = """
                {"family": "%s", "taskRoleArn": "%s", "volumes": [{"name": "secrets"}],
                 "containerDefinitions": [{
                   "name": "agent", "image": "%1$s:1", "memory": 128,
                   "command": ["vault", "agent", "-config=/vault/config/agent.hcl"],
                   "mountPoints": [{"sourceVolume": "secrets", "containerPath": "/secrets"}],
                   "environment": [{"name": "VAULT_ADDR", "value": "%s"},
                     {"name": "DATABASE_PATH", "value": "%s"}, {"name": "KV2_PATH", "value": "%s"}]}]}
                """.formatted(
                        name,
                        Account.roleArn(name),
                        sandbox.vault().address(),
                        sandbox.databaseRole(name, hour, hour),
                        sandbox.vault().engines().putKv2(name, Map.of("KEY", "value")));
        var cluster = sandbox.ecs().cluster(name);
        try {
            var task = cluster.runTask(sandbox.ecs().register(definition)).awaitRunning();
            var file = task.volume("secrets").resolve("app.env");

            Wait.until(task::story, () -> Files.exists(file));
            assertThat(file.resolveSibling("app.env.sources"))
                    .content()
                    .endsWith("sha256 " + Signatures.sha256(Files.readAllBytes(file)) + "\n");
        } finally {
            cluster.clear();
        }
    }
}
