package io.leasewatch.e2e.kinds;

import static io.leasewatch.sandbox.app.AppTask.AGENT;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.e2e.Scenario;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.example.spring.SourcesFile;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.vault.Auth;
import java.nio.file.Path;
import java.util.List;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.vault.authentication.AppRoleAuthentication;
import org.springframework.vault.authentication.AppRoleAuthenticationOptions;
import org.springframework.vault.authentication.SimpleSessionManager;
import org.springframework.vault.client.VaultClients;
import org.springframework.vault.client.VaultEndpoint;
import org.springframework.vault.core.VaultTemplate;
import org.springframework.vault.core.lease.SecretLeaseContainer;
import org.springframework.vault.core.lease.domain.RequestedSecret;

/** An app that fetches from Vault itself. Spring Vault runs in this JVM, and writes to the volume of a task with no Agent. */
abstract class SpringScenarios extends Scenarios {
    SpringScenarios(Watchdog watchdog) {
        super(watchdog);
    }

    private SecretLeaseContainer springVault(String path, Path file) throws Exception {
        Auth.AppRole role = vault.auth().agentRole(name);
        var endpoint = VaultEndpoint.from(vault.address());
        var http = new SimpleClientHttpRequestFactory();
        var session = new SimpleSessionManager(new AppRoleAuthentication(
                AppRoleAuthenticationOptions.builder()
                        .roleId(AppRoleAuthenticationOptions.RoleId.provided(role.roleId()))
                        .secretId(AppRoleAuthenticationOptions.SecretId.provided(role.secretId()))
                        .build(),
                VaultClients.createRestTemplate(endpoint, http)));
        var leases = new SecretLeaseContainer(new VaultTemplate(endpoint, http, session));
        leases.addLeaseListener(new SourcesFile(path, file, session));
        leases.afterPropertiesSet();
        return leases;
    }

    private Task aTaskWithoutAnAgent() {
        return start(aTask().templateText("unused", "/secrets/unused")
                .unwrapped()
                .label("leasewatch.secret.db.file", "/secrets/db")
                .edit(task -> {
                    ArrayNode containers = task.withArray("containerDefinitions");
                    containers.removeIf(
                            container -> container.path("name").asText().equals(AGENT));
                    containers.forEach(
                            container -> ((ObjectNode) container).remove(List.of("dependsOn", "healthCheck")));
                }));
    }

    @Scenario
    void theLeaseThatSpringVaultHoldsIsJudged() throws Exception {
        String path = sandbox.databaseRole(name, ofHours(8), ofDays(1));
        Task task = aTaskWithoutAnAgent();
        Auditor auditor = auditor();
        SecretLeaseContainer leases = springVault(path, task.volume("secrets").resolve("db"));
        try {
            RequestedSecret secret = leases.requestRotatingSecret(path);
            leases.start();
            assertThat(source(auditor.await(task, entry -> entry.findings().isEmpty()))
                            .source())
                    .isEqualTo(path);
            assertThat(sourcesLine(task, "db")).as("with the token's accessor").hasSize(3);

            leases.rotate(secret);
            assertThat(auditor.await(task, "render-drift").plan().heldBy()).isEqualTo("not-due");

            task.container(AppTask.APP)
                    .exec("/leasewatch/leasewatch-hook", "loaded", "--file", "/secrets/db", "--", "true")
                    .run();
            auditor.awaitFresh(task);

            vault.revokePrefix(path);
            assertThat(reasons(auditor.of(task))).containsExactly("lease-gone");
        } finally {
            leases.destroy();
        }
    }
}
