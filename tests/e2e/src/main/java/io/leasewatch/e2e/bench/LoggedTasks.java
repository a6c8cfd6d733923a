package io.leasewatch.e2e.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.UntouchedServices;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.ecs.TaskDefinition;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Makes the calls to Vault that the Agents of tasks with no hook would make. They log in by AWS IAM. */
final class LoggedTasks {
    private static final String ROLE = "apps";

    private final Sandbox sandbox;
    private final VaultLoad load;
    private final Map<String, String> tokens = new ConcurrentHashMap<>();

    LoggedTasks(Sandbox sandbox) {
        this.sandbox = sandbox;
        load = new VaultLoad(sandbox.vault());
        var auth = sandbox.vault().auth();
        auth.awsRole(
                sandbox.aws(),
                ROLE,
                List.of(sandbox.aws().place().roleArn("app-*")),
                Json.object("token_policies", auth.appPolicy(), "token_ttl", "24h"));
    }

    TaskDefinition define(String family) {
        JsonNode app = Json.object(
                "name", "app", "image", "busybox:1.0.0", "dockerLabels", Map.of(UntouchedServices.TAG, "first"));
        return sandbox.ecs()
                .register(Json.object(
                        "family",
                        family,
                        "taskRoleArn",
                        sandbox.aws().place().roleArn(family),
                        "containerDefinitions",
                        List.of(app)));
    }

    boolean started(Task task) {
        return tokens.containsKey(task.id());
    }

    /** Logs in, takes a lease and reads the family's KV secret. The sandbox's STS checks no signature. */
    void start(Task task) {
        JsonNode headers = Json.object(
                "Content-Type",
                "application/x-www-form-urlencoded",
                "Authorization",
                "AWS4-HMAC-SHA256 Credential=" + task.caller().accessKey()
                        + "/20260101/us-east-1/sts/aws4_request, SignedHeaders=host, Signature=0");
        JsonNode login = Json.object(
                "role", ROLE,
                "iam_http_request_method", "POST",
                "iam_request_url", base64("https://sts.amazonaws.com/"),
                "iam_request_body", base64("Action=GetCallerIdentity&Version=2011-06-15"),
                "iam_request_headers", base64(headers.toString()));
        String token = Json.parse(load.call("auth/aws/login", login.toString(), ""))
                .at("/auth/client_token")
                .asText();
        tokens.put(task.id(), token);
        load.call("database/creds/" + task.definition().family(), "", token);
        readKv(task);
    }

    void readKv(Task task) {
        load.call("secret/data/" + task.definition().family(), "", Objects.requireNonNull(tokens.get(task.id())));
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }
}
