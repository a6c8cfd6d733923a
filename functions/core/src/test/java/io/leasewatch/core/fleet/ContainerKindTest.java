package io.leasewatch.core.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fleet.ContainerKind.Clues;
import io.leasewatch.core.fleet.ContainerKind.Declared;
import io.leasewatch.core.fleet.ContainerKind.Role;
import io.leasewatch.core.fleet.ContainerKind.VaultUse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerKindTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            vault | example/vault-agent-ecs:1 | false | vault agent -config=/a.hcl            | AGENT        | SIDECAR
            vault | example/vault-agent-ecs:1 | true  | agent -config=/a.hcl                  | AGENT        | SIDECAR
            tools | example/tools:1           | false | sh -c exec /bin/vault agent -config=a | AGENT        | SIDECAR
            safe  | hashicorp/vault:2.0.2     | true  | agent -config=/a.hcl                  | AGENT        | SIDECAR
            safe  | hashicorp/vault:2.0.2     | true  | server -config=/etc/safe.hcl          | VAULT_SERVER | NONE
            vault | hashicorp/vault:1.18.0    | true  | ''                                    | VAULT_SERVER | NONE
            vault | example/vault:1           | true  | ''                                    | AGENT        | SIDECAR
            safe  | example/safe:1            | true  | /usr/bin/bao server -dev              | VAULT_SERVER | NONE
            safe  | hashicorp/vault@sha256:ab | false | proxy -config=/p.hcl                  | VAULT_PROXY  | SIDECAR
            app   | example/app:1             | true  | vault agent -config=/exec-mode.hcl    | APP          | AGENT_IN_APP
            app   | example/secret-santa:1    | true  | consul-template -exec /app            | APP          | AGENT_IN_APP
            app   | example/app:1             | true  | envconsul -secret=secret/app /app     | APP          | ENVCONSUL
            app   | example/app:1             | true  | java -Dspring.config.import=vault://  | APP          | SPRING_CLOUD_VAULT
            app   | example/vault-ui:1        | true  | server                                | APP          | NONE
            app   | example/app:1             | true  | agent --config /etc/envconsul.hcl     | APP          | NONE
            logs  | amazon/aws-for-fluent-bit | true  | ''                                    | LOG_ROUTER   | NONE
            mesh  | envoyproxy/envoy:v1.31    | true  | ''                                    | MESH_PROXY   | NONE
            dd    | mirror:5000/datadog/agent | true  | ''                                    | MONITOR      | NONE
            otel  | amazon/aws-otel-collector | true  | ''                                    | MONITOR      | NONE
            app   | example/report-exporter:1 | true  | ''                                    | APP          | NONE
            """)
    void aContainerIsKnownByItsImageAndItsCommand(
            String name, String image, boolean essential, String command, Role role, VaultUse use) {
        var clues = new Clues(name, image, essential, List.of(command.split(" ")), Map.of(), Declared.NOTHING);

        assertThat(ContainerKind.of(clues)).isEqualTo(new ContainerKind(role, use));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            VAULT_ADDR                 | https://vault.example.com        | OTHER
            APP_VAULT_ROLE             | app                              | OTHER
            AZURE_KEY_VAULT_URL        | https://x.example.com            | NONE
            KEYVAULT_NAME              | x                                | NONE
            SPRING_CONFIG_IMPORT       | optional:file:a.yml,vault://     | SPRING_CLOUD_VAULT
            SPRING_CONFIG_IMPORT       | configserver:https://example.com | NONE
            SPRING_CLOUD_VAULT_URI     | https://vault.example.com        | SPRING_CLOUD_VAULT
            SPRING_CLOUD_VAULT_ENABLED | false                            | NONE
            """)
    void aVariableShowsWhetherTheAppUsesVault(String name, String value, VaultUse use) {
        var clues = new Clues("app", "app:1", true, List.of(), Map.of(name, value), Declared.NOTHING);

        assertThat(ContainerKind.of(clues)).isEqualTo(new ContainerKind(Role.APP, use));
    }
}
