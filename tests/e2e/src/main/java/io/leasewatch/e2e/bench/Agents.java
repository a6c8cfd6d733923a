package io.leasewatch.e2e.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.vault.Auth;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Real Vault Agents by themselves, as peers. */
final class Agents {
    static final String ROLE = "peer-agent";

    private final Sandbox sandbox;
    private final JsonNode login;

    Agents(Sandbox sandbox) {
        this.sandbox = sandbox;
        Auth.AppRole role = sandbox.vault().auth().agentRole(ROLE);
        Path directory = sandbox.processes().directory("agent-login");
        login = Auth.autoAuth(
                Directories.write(directory.resolve("role-id"), role.roleId()).toString(),
                Directories.write(directory.resolve("secret-id"), role.secretId())
                        .toString());
    }

    static String kv2Template(String name) {
        return "PW={{ with secret \"secret/data/" + name + "\" }}{{ .Data.data.PW }}{{ end }}";
    }

    /** Starts one Agent, and gives the file of each KV v2 secret once all are rendered. It polls each on its own timer. */
    List<Path> start(List<String> secrets, JsonNode templateConfig) {
        Path directory = sandbox.processes().directory("agent");
        Path config = Directories.write(
                directory.resolve("agent.json"),
                Json.object(
                                "auto_auth", login,
                                "template_config", templateConfig,
                                "template",
                                        secrets.stream()
                                                .map(name -> Json.object(
                                                        "destination",
                                                        directory.resolve(name).toString(),
                                                        "contents",
                                                        kv2Template(name)))
                                                .toList())
                        .toString());
        List<Path> files = secrets.stream().map(directory::resolve).toList();
        sandbox.processes()
                .tool("vault", "agent", "-config=" + config)
                .env("VAULT_ADDR", sandbox.vault().address())
                .start()
                .awaitReady(() -> files.stream().allMatch(Files::exists));
        return files;
    }
}
