package io.leasewatch.cli.task;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.core.text.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the task definitions in the output of {@code terraform show -json}, for a plan or for a state. */
final class TerraformPlan {
    private static final Map<String, String> SETTINGS = Map.of(
            "family", "family",
            "task_role_arn", "taskRoleArn",
            "network_mode", "networkMode",
            "cpu", "cpu",
            "memory", "memory",
            "pid_mode", "pidMode",
            "requires_compatibilities", "requiresCompatibilities");
    private static final Map<String, String> FILE_SYSTEMS = Map.of(
            "efs_volume_configuration", "efsVolumeConfiguration",
            "s3files_volume_configuration", "s3filesVolumeConfiguration",
            "fsx_windows_file_server_volume_configuration", "fsxWindowsFileServerVolumeConfiguration");

    private static final String TYPE = "aws_ecs_task_definition";

    private final List<JsonNode> resources = new ArrayList<>();

    /** By address. A plan leaves out each value that is known only after apply, and marks it here. */
    private final Map<String, JsonNode> unknown = new HashMap<>();

    private boolean hasFormat;

    private TerraformPlan() {}

    /** Empty if the JSON is something else. A plan can be far larger than its task definitions, so only they are kept. */
    static Optional<TerraformPlan> read(JsonParser json) throws IOException {
        var plan = new TerraformPlan();
        plan.walk(json);
        return plan.hasFormat ? Optional.of(plan) : Optional.empty();
    }

    /** Each is parsed when its turn comes. */
    Stream<SavedDefinition> definitions() {
        return resources.stream().map(resource -> {
            String address = resource.path("address").asText();
            JsonNode marks = unknown.getOrDefault(address, NullNode.getInstance());
            return new SavedDefinition(address, definition(resource.path("values"), marks), null);
        });
    }

    /** Goes through the plan, or through a module or a list of modules in it. */
    private void walk(JsonParser json) throws IOException {
        if (json.isExpectedStartArrayToken()) {
            while (json.nextToken() != JsonToken.END_ARRAY) {
                walk(json);
            }
        } else if (json.isExpectedStartObjectToken()) {
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                json.nextToken();
                hasFormat |= field.equals("format_version");
                switch (field) {
                    case "planned_values", "values", "root_module", "child_modules" -> walk(json);
                    case "resources" -> eachDefinition(json, resources::add);
                    case "resource_changes" ->
                        eachDefinition(
                                json,
                                change -> unknown.put(
                                        change.path("address").asText(), change.at("/change/after_unknown")));
                    default -> json.skipChildren();
                }
            }
        }
    }

    private static void eachDefinition(JsonParser json, Consumer<JsonNode> keep) throws IOException {
        if (!json.isExpectedStartArrayToken()) {
            json.skipChildren();
            return;
        }
        while (json.nextToken() != JsonToken.END_ARRAY) {
            if (!json.isExpectedStartObjectToken()) {
                json.skipChildren();
                continue;
            }
            ObjectNode resource = JsonNodeFactory.instance.objectNode();
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                json.nextToken();
                // Terraform writes the type before the values, so those of other resources are never built.
                if (resource.path("type").asText(TYPE).equals(TYPE)) {
                    resource.set(field, json.<JsonNode>readValueAsTree());
                } else {
                    json.skipChildren();
                }
            }
            if (resource.path("type").asText().equals(TYPE)
                    && resource.path("mode").asText("managed").equals("managed")) {
                keep.accept(resource);
            }
        }
    }

    private static List<JsonNode> definition(JsonNode values, JsonNode unknown) {
        Optional<JsonNode> containers =
                Json.tree(values.path("container_definitions").asText());
        if (containers.isEmpty() || containers.get().isNull()) {
            return List.of();
        }
        ObjectNode task = JsonNodeFactory.instance.objectNode().set("containerDefinitions", containers.get());
        SETTINGS.forEach((name, field) -> {
            if (unknown.path(name).booleanValue()) {
                task.put(field, "${" + name + "}");
            } else if (isSet(values.path(name))) {
                task.set(field, values.path(name));
            }
        });
        copy(
                values.at("/runtime_platform/0/operating_system_family"),
                task,
                "/runtimePlatform",
                "operatingSystemFamily");
        copy(values.at("/proxy_configuration/0/container_name"), task, "/proxyConfiguration", "containerName");
        values.path("placement_constraints")
                .findValuesAsText("expression")
                .forEach(rule -> task.withArrayProperty("placementConstraints")
                        .addObject()
                        .put("expression", rule));
        values.path("volume")
                .forEach(volume -> task.withArrayProperty("volumes").add(volume(volume)));
        if (unknown.path("volume").booleanValue()
                || values.path("volume").valueStream().anyMatch(volume -> !volume.has("name"))) {
            task.put("volumes", "${volume}");
        }
        return List.of(task);
    }

    /** Only the name matters here, and whether tasks share it. */
    private static JsonNode volume(JsonNode values) {
        ObjectNode volume = JsonNodeFactory.instance
                .objectNode()
                .put("name", values.path("name").asText());
        copy(values.path("host_path"), volume, "/host", "sourcePath");
        copy(values.at("/docker_volume_configuration/0/scope"), volume, "/dockerVolumeConfiguration", "scope");
        FILE_SYSTEMS.forEach((name, field) -> {
            if (isSet(values.path(name))) {
                volume.putObject(field);
            }
        });
        return volume;
    }

    private static void copy(JsonNode value, ObjectNode to, String object, String field) {
        if (isSet(value)) {
            to.withObject(object).set(field, value);
        }
    }

    /** What was never set is null in a plan, and empty in a state. */
    private static boolean isSet(JsonNode value) {
        return !value.isEmpty() || (value.isTextual() && !value.asText().isEmpty());
    }
}
