package io.leasewatch.sandbox.ecs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.leasewatch.sandbox.aws.AwsError;
import io.leasewatch.sandbox.aws.Place;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One revision of a task definition. */
public record TaskDefinition(JsonNode json, int revision, Instant registeredAt, Place place) {
    public String family() {
        return json.path("family").asText();
    }

    public String arn() {
        return place.arn("ecs", "task-definition/" + family() + ":" + revision);
    }

    /** The ARN of its task role, if it has one. */
    public Optional<String> roleArn() {
        return Optional.ofNullable(json.path("taskRoleArn").textValue())
                .map(role -> role.startsWith("arn:") ? role : place.roleArn(role));
    }

    static void validate(JsonNode json) {
        require(json.path("family").asText().matches("[\\w-]{1,255}"), "Family contains invalid characters.");
        JsonNode containers = json.path("containerDefinitions");
        require(!containers.isEmpty(), "Container list cannot be empty.");
        require(
                containers.valueStream().anyMatch(c -> c.path("essential").asBoolean(true)),
                "A task must have at least one essential container.");
        Map<String, JsonNode> byName = new HashMap<>();
        for (JsonNode container : containers) {
            require(container.path("name").asText().matches("[\\w-]{1,255}"), "Container.name is missing or invalid.");
            require(!container.path("image").asText().isEmpty(), "Container.image should not be null or empty.");
            require(byName.put(container.path("name").asText(), container) == null, "Container names must be unique.");
        }
        List<String> volumes = json.path("volumes").findValuesAsText("name");
        for (JsonNode container : containers) {
            for (String volume : container.path("mountPoints").findValuesAsText("sourceVolume")) {
                require(volumes.contains(volume), "Unknown volume '" + volume + "'.");
            }
            container.path("dependsOn").forEach(dependency -> validateDependency(dependency, byName));
        }
        json.path("tags")
                .forEach(tag -> Tags.validate(
                        tag.path("key").asText(), tag.path("value").asText()));
    }

    private static void validateDependency(JsonNode dependency, Map<String, JsonNode> byName) {
        String name = dependency.path("containerName").asText();
        JsonNode other = byName.getOrDefault(name, MissingNode.getInstance());
        require(!other.isMissingNode(), "Cannot depend on container '" + name + "' because it does not exist.");
        switch (dependency.path("condition").asText()) {
            case "START" -> {}
            case "HEALTHY" ->
                require(
                        other.has("healthCheck"),
                        "A dependency container with HEALTHY condition must have health check configured.");
            case "SUCCESS", "COMPLETE" ->
                require(
                        !other.path("essential").asBoolean(true),
                        "A dependency container with SUCCESS or COMPLETE condition cannot be an essential container.");
            default -> require(false, "The condition of a dependency must be START, COMPLETE, SUCCESS or HEALTHY.");
        }
    }

    private static void require(boolean holds, String message) {
        if (!holds) {
            throw new AwsError("ClientException", message);
        }
    }
}
