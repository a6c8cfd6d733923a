package io.leasewatch.cli.onboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.cli.Run;
import io.leasewatch.cli.adopt.AdoptCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** onboard with the configuration of an Agent that has its own templates. */
class AgentConfigTest extends WithTheCommands {
    private static final String READS = "template { contents = \"{{ secret `a/b` }}\" destination = \"%s\" }\n";

    @Test
    void labelsEachFileAsTheAppSeesItAndWritesNoTemplate() throws IOException {
        String config = adopted(READS.formatted("/vault/file/settings.json")
                + READS.formatted("/vault/file/tls/Settings.pem") + READS.formatted("/tmp/token")
                + "template { contents = \"a\" destination = \"/vault/file/motd\" }");

        Run run = onboard(shop(), config);

        assertThat(container(run.json(), "shop").path("dockerLabels")).isEqualTo(JSON.readTree("""
                {"leasewatch.secret.settings.file": "/etc/shop/settings.json",
                 "leasewatch.secret.settings-pem.file": "/etc/shop/tls/Settings.pem",
                 "leasewatch.secret.motd.file": "/etc/shop/motd", "leasewatch.secret.motd.sources": "none"}"""));
        assertThat(container(run.json(), "vault-agent")).isEqualTo(container(shop(), "vault-agent"));
        assertThat(run.err())
                .contains("/tmp/token is not watched in shop", "Wrote task-role-policy.json in")
                .doesNotContain(".hcl");
        assertThat(onboard(run.json(), config).out()).isEqualTo(run.out());
    }

    @Test
    void aFileCanBeTheAppsEnvironmentAndKeepsTheNameThatItHas() throws IOException {
        JsonNode input = edit(
                shop(),
                "/containerDefinitions/3/entryPoint=[\"shop\"]"
                        + " & /containerDefinitions/3/dockerLabels={\"leasewatch.secret.main.file\":\"/etc/shop/app.env\"}");

        JsonNode app = container(
                onboard(input, adopted(READS.formatted("/vault/file/app.env")) + " --env main")
                        .json(),
                "shop");

        assertThat(app.path("entryPoint").toString()).contains("\"--env-file\",\"/etc/shop/app.env\"");
        assertThat(app.path("dockerLabels")).hasSize(2);
    }

    @Test
    void waitsForNoFileThatTheVolumesOfTheAgentsImageCannotHold() throws IOException {
        JsonNode input = edit(sample("agent-not-root"), "/APP/volumesFrom=[{\"sourceContainer\":\"vault-agent\"}]");
        String config = adopted(READS.formatted("/config/a") + READS.formatted("/home/b") + READS.formatted("/tmp/c"));

        Run run = onboard(input, config + " --label secret.b.ignore=true");

        assertThat(container(run.json(), "leasewatch")
                        .at("/environment/1/value")
                        .asText())
                .isEqualTo("/config/a");
        assertThat(run.err()).contains("/config/a must be on a VOLUME", "--label secret.a.ignore=true");
    }

    @Test
    void saysWhatIsMissing() throws IOException {
        assertThat(onboard(shop(), "--agent-config " + word(EXAMPLES.resolve("own-templates/vault")))
                        .err())
                .contains("first run: leasewatch adopt");
        assertThat(onboard(shop(), adopted(READS.formatted("/tmp/a"))).err()).contains("sees none of the files");
        assertThat(onboard(shop(), adopted(READS.formatted("a.env"))).err()).contains("workingDirectory");
        assertThat(onboard(shop(), adopted(READS.formatted("/vault/file/a:b"))).err())
                .contains("no colon");
        assertThat(onboard(shop(), "--force").err()).contains("--agent-config", "--secret");
    }

    private static JsonNode shop() throws IOException {
        return JSON.readTree(
                EXAMPLES.resolve("own-templates/task-definition.json").toFile());
    }

    private String adopted(String configuration) throws IOException {
        Path file = Files.writeString(scratch.resolve("agent.conf"), configuration);
        assertThat(Run.of(new AdoptCommand(), file.toString(), "--write").status())
                .isZero();
        return "--agent-config " + word(file);
    }
}
