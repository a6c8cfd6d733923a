package io.leasewatch.sandbox.ecs;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.aws.Gateway;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The variables that a container is created with. */
final class ContainerEnvironment {
    private ContainerEnvironment() {}

    static Map<String, String> of(Ecs ecs, Container container) {
        Task task = container.task();
        Map<String, String> variables = new HashMap<>(Map.of(
                "PATH",
                "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
                "HOME",
                "/root",
                "AWS_REGION",
                ecs.gateway.place().region(),
                "AWS_DEFAULT_REGION",
                ecs.gateway.place().region(),
                "AWS_ENDPOINT_URL",
                ecs.gateway.url(),
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "AWS_EXECUTION_ENV",
                "AWS_ECS_" + task.spec.launchType,
                "ECS_CONTAINER_METADATA_URI_V4",
                ecs.endpoints.metadataUri(container)));
        if (task.definition().roleArn().isPresent()) {
            variables.put("AWS_CONTAINER_CREDENTIALS_FULL_URI", ecs.endpoints.credentialsUri(task));
        }
        for (JsonNode variable : container.definition().path("environment")) {
            variables.put(variable.path("name").asText(), variable.path("value").asText());
        }
        for (JsonNode secret : container.definition().path("secrets")) {
            try {
                variables.put(
                        secret.path("name").asText(),
                        resolve(ecs.gateway, secret.path("valueFrom").asText()));
            } catch (IllegalStateException | IllegalArgumentException e) {
                throw new IllegalStateException(
                        "ResourceInitializationError: unable to pull secrets: " + e.getMessage(), e);
            }
        }
        return variables;
    }

    private static String resolve(Gateway gateway, String valueFrom) {
        if (!valueFrom.matches("arn:[^:]+:secretsmanager:.*")) {
            String name = valueFrom.replaceFirst("^arn:.*?:parameter(?:/(?=[^/]+$))?", "");
            return gateway.admin("ssm:GetParameter", Json.object("Name", name, "WithDecryption", true))
                    .json()
                    .at("/Parameter/Value")
                    .asText();
        }
        // The ARN has seven fields. A JSON key, a stage and a version id may follow, each possibly empty.
        List<String> fields = List.of(valueFrom.split(":", -1));
        if (fields.size() != 7 && fields.size() != 10) {
            throw new IllegalArgumentException("unexpected ARN format with parameters: " + valueFrom);
        }
        Function<Integer, @Nullable String> field =
                i -> i < fields.size() && !fields.get(i).isEmpty() ? fields.get(i) : null;
        String value = gateway.admin(
                        "secretsmanager:GetSecretValue",
                        Json.object(
                                "SecretId",
                                String.join(":", fields.subList(0, 7)),
                                "VersionStage",
                                field.apply(8),
                                "VersionId",
                                field.apply(9)))
                .json()
                .path("SecretString")
                .asText();
        String key = field.apply(7);
        return key == null ? value : Json.parse(value).required(key).asText();
    }
}
