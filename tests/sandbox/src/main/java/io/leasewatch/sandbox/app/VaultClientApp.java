package io.leasewatch.sandbox.app;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Resources;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.ecs.TaskDefinition;
import io.leasewatch.sandbox.vault.Vault;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A task with one container and no Agent. It logs in to Vault with its task role, takes a lease, and is then the {@link LoginApp}. */
public final class VaultClientApp {
    private static final String IMAGE = "vault-client-app:1.0.0";

    private VaultClientApp() {}

    /**
     * @param vaultRole a role of the aws method that accepts the IAM role {@code FAMILY-task}
     * @param credentials such as {@code database/creds/api}
     */
    public static TaskDefinition register(
            Sandbox sandbox, String family, Vault vault, String vaultRole, String credentials) {
        Path script = Directories.write(
                sandbox.processes().directory("image").resolve("vault-client.py"),
                Resources.text(VaultClientApp.class, "vault-client.py"));
        sandbox.ecs()
                .images()
                .register(
                        IMAGE,
                        LoginApp.image(sandbox.processes())
                                .withFile("/app/vault-client.py", script)
                                .withEntryPoint("python", "-IS", "/app/vault-client.py")
                                .withCommand(LoginApp.COMMAND.toArray(String[]::new)));
        Map<String, String> variables = Map.of(
                "VAULT_ADDR",
                vault.address(),
                "VAULT_ROLE",
                vaultRole,
                "DATABASE_PATH",
                credentials,
                "OPTIONAL_PATH",
                "secret/data/optional/" + family,
                "DB_PORT",
                "" + sandbox.postgres().port());
        JsonNode app = Json.object(
                "name",
                AppTask.APP,
                "image",
                IMAGE,
                "environment",
                variables.entrySet().stream()
                        .map(each -> Json.object("name", each.getKey(), "value", each.getValue()))
                        .toList(),
                "healthCheck",
                AppTask.check(300, "CMD", "test", "-e", "/tmp/ready"));
        return sandbox.ecs()
                .register(Json.object(
                        "family",
                        family,
                        "taskRoleArn",
                        sandbox.aws().place().roleArn(family + "-task"),
                        "containerDefinitions",
                        List.of(app)));
    }
}
