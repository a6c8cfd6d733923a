package io.leasewatch.sandbox.app;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.ecs.TaskDefinition;
import io.leasewatch.sandbox.stack.Stack;
import io.leasewatch.sandbox.vault.Auth;
import io.leasewatch.sandbox.vault.Vault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Builds the usual task: Vault Agent renders files into {@code /secrets}, the reporter watches them, and the app starts
 * through the hook. The containers are named {@link #AGENT}, {@link #REPORTER} and {@link #APP}. It sets no label itself.
 */
public final class AppTask {
    /** Its images are named by digest, since an audit warns of a tag that ECR cannot vouch for. */
    private static final String PINNED = "@sha256:" + "0".repeat(64);

    public static final String AGENT = "vault-agent";
    public static final String REPORTER = "leasewatch";
    public static final String APP = "app";

    private static final String HOOK = "/leasewatch/leasewatch-hook";

    private final Sandbox sandbox;
    private final String family;
    private final Map<String, String> templates = new LinkedHashMap<>();
    private final Map<String, String> labels = new TreeMap<>();
    private final Map<String, Map<String, String>> environments =
            Map.of(AGENT, new TreeMap<>(), REPORTER, new TreeMap<>(), APP, new TreeMap<>());
    private final List<Consumer<ObjectNode>> edits = new ArrayList<>();
    private @Nullable Vault vault;
    private Auth.@Nullable AppRole login;
    private @Nullable String awsRole;
    private @Nullable String envFile;
    private @Nullable String queueUrl;
    private @Nullable ObjectNode ownApp;
    private Duration renderInterval = Duration.ofMinutes(5);
    private boolean wrapped = true;

    public AppTask(Sandbox sandbox, String family) {
        this.sandbox = sandbox;
        this.family = family;
    }

    /** Renders a dynamic credential, such as {@code database/creds/api}, to {@code /secrets/db.env} for the app's environment. */
    public AppTask database(String path) {
        return template("database", "/secrets/db.env")
                .env(AGENT, "DATABASE_PATH", path)
                .envFile("/secrets/db.env");
    }

    /** Renders {@code infra/agent/NAME.ctmpl}. Set the template's variables with {@link #env}. */
    public AppTask template(String name, String destination) {
        return templateText(Directories.read(Checkout.file("infra/agent/" + name + ".ctmpl")), destination);
    }

    /** Renders any template. */
    public AppTask templateText(String text, String destination) {
        templates.put(destination, text);
        return this;
    }

    /** The app gets this file as its environment, so that only a restart refreshes it. */
    public AppTask envFile(String file) {
        envFile = file;
        environment(APP).remove("DB_FILE");
        return this;
    }

    /** The app reads its credential from this file instead, and again on SIGHUP. */
    public AppTask reloadsFrom(String file) {
        envFile = null;
        return env(APP, "DB_FILE", file);
    }

    /** Adds the reporter, which sends to this stack, and wraps the app. Without it the task has no hook at all. */
    public AppTask reportsTo(Stack stack) {
        return reportsTo(stack.output("ReceiptQueueUrl"));
    }

    /** The same for any queue. */
    public AppTask reportsTo(String receiptQueueUrl) {
        queueUrl = receiptQueueUrl;
        return this;
    }

    /** The reporter polls this stack's orders table, and the wrapper starts its relay, as {@code onboard} sets them up. */
    public AppTask takesOrders(Stack stack) {
        return env(REPORTER, "LEASEWATCH_ORDERS_TABLE", stack.output("OrdersTableName"))
                .env(APP, "LEASEWATCH_RELAY", "true");
    }

    /** Keeps the reporter, but starts the app without the hook. */
    public AppTask unwrapped() {
        wrapped = false;
        return this;
    }

    /** Sets a label on the app's container. */
    public AppTask label(String key, String value) {
        labels.put(key, value);
        return this;
    }

    /** Sets a variable in one container. */
    public AppTask env(String container, String name, String value) {
        environment(container).put(name, value);
        return this;
    }

    /** How often the Agent reads KV v2 again. At first Vault's own default, 5 minutes. */
    public AppTask renderInterval(Duration interval) {
        renderInterval = interval;
        return this;
    }

    /** Uses another Vault than the sandbox's own. */
    public AppTask vault(Vault other) {
        vault = other;
        return this;
    }

    /** The Agent logs in with this AppRole, not with one named for the family. */
    public AppTask login(Auth.AppRole role) {
        login = role;
        return this;
    }

    /** The Agent logs in with the task's IAM role, to this role of Vault's aws method. */
    public AppTask loginByAws(String vaultRole) {
        awsRole = vaultRole;
        return this;
    }

    /** Runs another app, with no health check. */
    public AppTask app(String image, String... command) {
        ownApp = Json.object("image", image, "command", List.of(command));
        return this;
    }

    /** Changes the finished JSON in any other way. */
    public AppTask edit(Consumer<ObjectNode> change) {
        edits.add(change);
        return this;
    }

    /** Registers the task definition. */
    public TaskDefinition register() {
        ObjectNode json = Json.object(
                "family",
                family,
                "taskRoleArn",
                sandbox.aws().place().roleArn(family + "-task"),
                "volumes",
                List.of(Json.object("name", "secrets"), Json.object("name", "leasewatch")),
                "containerDefinitions",
                queueUrl == null
                        ? List.of(agent(), appContainer())
                        : List.of(agent(), reporter(queueUrl), appContainer()));
        edits.forEach(edit -> edit.accept(json));
        return sandbox.ecs().register(json);
    }

    private ObjectNode agent() {
        if (templates.isEmpty()) {
            throw new IllegalStateException(family + " renders nothing. Call database() or template() first.");
        }
        Vault server = vault == null ? sandbox.vault() : vault;
        Auth.AppRole role = awsRole != null
                ? new Auth.AppRole("", "")
                : login == null ? server.auth().agentRole(family) : login;
        JsonNode autoAuth = awsRole == null
                ? Auth.autoAuth("/tmp/role-id", "/tmp/secret-id")
                : Json.object(
                        "method",
                        List.of(Json.object("type", "aws", "config", Json.object("type", "iam", "role", awsRole))));
        ObjectNode config = Json.object(
                "auto_auth", autoAuth,
                "template_config", Json.object("static_secret_render_interval", renderInterval.toSeconds() + "s"),
                "template",
                        templates.entrySet().stream()
                                .map(template -> Json.object(
                                        "destination",
                                        template.getKey(),
                                        "contents",
                                        template.getValue(),
                                        "perms",
                                        "0644"))
                                .toList());
        Map<String, String> defaults = new TreeMap<>(Map.of(
                "VAULT_ADDR",
                server.address(),
                "VAULT_LOCAL_CONFIG",
                config.toString(),
                "ROLE_ID",
                role.roleId(),
                "SECRET_ID",
                role.secretId()));
        server.caFile().ifPresent(ca -> defaults.put("VAULT_CACERT_BYTES", Directories.read(ca)));
        String rendered = templates.keySet().stream()
                .map(file -> "test -e '" + file + "'")
                .collect(Collectors.joining(" && "));
        return container(
                AGENT,
                defaults,
                Json.object(
                        "image",
                        "hashicorp/vault:2.0.1" + PINNED,
                        "user",
                        "0",
                        "command",
                        List.of(
                                "sh",
                                "-c",
                                "echo \"$ROLE_ID\" >/tmp/role-id; echo \"$SECRET_ID\" >/tmp/secret-id;"
                                        + " exec vault agent -config=/vault/config/local.json"),
                        "restartPolicy",
                        Json.object("enabled", true, "restartAttemptPeriod", 60),
                        "healthCheck",
                        check(300, "CMD-SHELL", rendered)));
    }

    private ObjectNode reporter(String queue) {
        return container(
                REPORTER,
                Map.of("LEASEWATCH_QUEUE_URL", queue, "LEASEWATCH_POLL", "1"),
                Json.object(
                        "image", "leasewatch-hook:1" + PINNED,
                        "essential", false,
                        "dependsOn", List.of(healthy(AGENT)),
                        "restartPolicy", Json.object("enabled", true, "restartAttemptPeriod", 60),
                        "healthCheck", check(300, "CMD", "/usr/local/bin/leasewatch-hook", "health")));
    }

    private ObjectNode appContainer() {
        Map<String, String> defaults = new TreeMap<>(Map.of("LEASEWATCH_CONTAINER", APP));
        ObjectNode app = ownApp == null ? loginApp(defaults) : ownApp.deepCopy();
        List<String> entryPoint = List.of();
        if (queueUrl != null && wrapped) {
            entryPoint =
                    envFile == null ? List.of(HOOK, "exec", "--") : List.of(HOOK, "exec", "--env-file", envFile, "--");
        } else if (envFile != null) {
            entryPoint = List.of("sh", "-c", "set -a; . \"$0\"; exec \"$@\"", envFile);
        }
        return container(
                APP,
                defaults,
                app.setAll(Json.object(
                        "entryPoint",
                        entryPoint.isEmpty() ? null : entryPoint,
                        "dockerLabels",
                        labels,
                        "dependsOn",
                        List.of(healthy(queueUrl == null ? AGENT : REPORTER)))));
    }

    private ObjectNode loginApp(Map<String, String> variables) {
        variables.put("DB_PORT", "" + sandbox.postgres().port());
        return Json.object(
                "image",
                LoginApp.IMAGE + PINNED,
                "command",
                LoginApp.COMMAND,
                "healthCheck",
                check(300, "CMD", "test", "-e", "/tmp/ready"));
    }

    private ObjectNode container(String name, Map<String, String> defaults, ObjectNode rest) {
        Map<String, String> variables = new TreeMap<>(defaults);
        variables.putAll(environment(name));
        return Json.object(
                        "name", name,
                        "environment",
                                variables.entrySet().stream()
                                        .map(v -> Json.object("name", v.getKey(), "value", v.getValue()))
                                        .toList(),
                        "mountPoints",
                                List.of(
                                        Json.object(
                                                "sourceVolume",
                                                "secrets",
                                                "containerPath",
                                                "/secrets",
                                                "readOnly",
                                                !name.equals(AGENT)
                                                        && !variables.containsKey("LEASEWATCH_ORDERS_TABLE")),
                                        Json.object("sourceVolume", "leasewatch", "containerPath", "/leasewatch")))
                .setAll(rest);
    }

    private Map<String, String> environment(String container) {
        return Objects.requireNonNull(environments.get(container), "The containers are " + environments.keySet());
    }

    static ObjectNode check(int intervalSeconds, String... command) {
        return Json.object(
                "command",
                List.of(command),
                "interval",
                intervalSeconds,
                "timeout",
                30,
                "retries",
                2,
                "startPeriod",
                120);
    }

    private static ObjectNode healthy(String container) {
        return Json.object("containerName", container, "condition", "HEALTHY");
    }
}
