package io.leasewatch.e2e.hook;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.cli.adopt.AdoptCommand;
import io.leasewatch.e2e.onboard.Commands;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.aws.Account;
import io.leasewatch.sandbox.vault.Vault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A real Agent runs once, with a template that a plain adopt changed and a ready-made one. Both must tell its token. */
@Execution(ExecutionMode.CONCURRENT)
class AgentTokenTest {
    private static final String LEASE = "lease database/creds/agent-token/\\w+ ";
    private static final String HASH = "sha256 \\w+\n";
    private static final Vault vault = Sandbox.shared().vault();
    private static String database = "";

    @TempDir
    Path directory;

    @BeforeAll
    static void makeTheRole() {
        database = Sandbox.shared().databaseRole("agent-token", Duration.ofHours(1), Duration.ofHours(1));
        vault.auth().policy("renews-itself", "path \"auth/token/renew-self\" { capabilities = [\"update\"] }");
    }

    @Test
    void anAgentWhoseConfigurationNamesNoRoleGivesItsTokensAccessor() throws IOException {
        render(appRole("token-plain", true), Map.of());

        assertThat(sources("own")).matches("agent once\n" + LEASE + "\\w{24}\n" + HASH);
        assertThat(sources("ready")).matches(LEASE + "\\w{24}\n" + HASH);
        var accessor = sources("ready").split("\\s", -1)[2];
        assertThat(vault.write("auth/token/lookup-accessor", Json.object("accessor", accessor))
                        .at("/data/meta/role_name")
                        .asText())
                .isEqualTo("token-plain");
    }

    @Test
    void anAgentWithACacheGivesItsRole() throws IOException {
        var cache = "cache {}\nlistener \"unix\" {\n address = \"%s/socket\"\n tls_disable = true\n}\n";
        render(appRole("token-cached", true) + cache.formatted(directory), Map.of());

        var lines = LEASE + "-\nlogin auth/approle/role/token-cached\n" + HASH;
        assertThat(sources("own")).matches("agent once\n" + lines);
        assertThat(sources("ready")).matches(lines);
    }

    @Test
    void anAgentWithoutTheDefaultPolicyStillRenders() throws IOException {
        render(appRole("token-bare", false), Map.of());

        assertThat(sources("own")).matches("agent once\n" + LEASE + "-\n" + HASH);
        assertThat(sources("ready")).matches(LEASE + "-\n" + HASH);
    }

    @Test
    void theAwsMethodGivesItsRoleWithNoRightOfItsOwn() throws IOException {
        var aws = Sandbox.shared().aws();
        var settings = Json.object("token_policies", vault.auth().appPolicy(), "token_no_default_policy", true);
        vault.auth().awsRole(aws, "token-aws", List.of(Account.roleArn("token-aws")), settings);
        var environment = new HashMap<>(aws.environment(aws.identities().assume("token-aws", "session")));
        environment.put("AGENT_ROLE", "auth/aws/role/token-aws");

        render("auto_auth {\n method \"aws\" { config = { type = \"iam\", role = \"token-aws\" } }\n}\n", environment);

        var lines = LEASE + "-\nlogin auth/aws/role/token-aws\n" + HASH;
        assertThat(sources("own")).matches("agent once\n" + lines);
        assertThat(sources("ready")).matches(lines);
    }

    private String appRole(String name, boolean defaultPolicy) throws IOException {
        var policies = vault.auth().appPolicy() + ",renews-itself";
        var role = vault.auth()
                .appRole(name, Json.object("token_policies", policies, "token_no_default_policy", !defaultPolicy));
        return """
                auto_auth {
                  method "approle" { config = { role_id_file_path = "%s", secret_id_file_path = "%s" } }
                }
                """.formatted(
                        Files.writeString(directory.resolve("role-id"), role.roleId()),
                        Files.writeString(directory.resolve("secret-id"), role.secretId()));
    }

    /** The adopted template has two destinations. */
    private void render(String login, Map<String, String> more) throws IOException {
        Files.writeString(directory.resolve("own.ctmpl"), "{{ (secret \"" + database + "\").Data.password }}");
        Files.copy(Checkout.file("infra/agent/database.ctmpl"), directory.resolve("ready.ctmpl"));
        var configuration =
                Files.writeString(directory.resolve("agent.hcl"), login + """
                exit_after_auth = true
                vault { address = "%s" }
                template { source = "%s/own.ctmpl" destination = "%2$s/own" }
                template { source = "%2$s/own.ctmpl" destination = "%2$s/second/own" }
                template { source = "%2$s/ready.ctmpl" destination = "%2$s/ready" }
                """.formatted(vault.address(), directory));
        Commands.run(new AdoptCommand(), List.of(configuration.toString(), "--write"));
        var environment = new HashMap<>(more);
        environment.putAll(Map.of("DATABASE_PATH", database, "DATABASE_FILE", directory + "/ready"));

        AgentProcess.runOnce(configuration, environment);

        assertThat(sources("second/own"))
                .isEqualTo(sources("own"))
                .endsWith(Signatures.sha256(Files.readAllBytes(directory.resolve("second/own"))) + "\n");
    }

    private String sources(String file) throws IOException {
        return Files.readString(directory.resolve(file + ".sources"));
    }
}
