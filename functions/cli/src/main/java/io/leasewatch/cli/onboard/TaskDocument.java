package io.leasewatch.cli.onboard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.core.Mistake;
import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.policy.Labels;
import io.leasewatch.core.policy.Policy;
import io.leasewatch.core.text.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A task definition as RegisterTaskDefinition takes it, open to change. */
final class TaskDocument {
    /** What DescribeTaskDefinition adds, and RegisterTaskDefinition refuses. */
    private static final Pattern READ_ONLY = Pattern.compile(
            "(?i)taskDefinitionArn|revision|status|requiresAttributes|compatibilities|(de)?registered(At|By)|deleteRequestedAt");

    private final ObjectNode root;
    private final boolean bare;
    private final List<Remark> remarks;

    private TaskDocument(ObjectNode root, boolean bare, List<Remark> remarks) {
        this.root = root;
        this.bare = bare;
        this.remarks = remarks;
    }

    /** Takes the output of describe-task-definition, the input of register-task-definition, or a container list. */
    static TaskDocument of(JsonNode json) {
        var model = new ApiModel();
        ObjectNode root = model.conform(unwrap(json));
        if (root.path("containerDefinitions").isEmpty()) {
            throw new Mistake("it has no containerDefinitions; give the output of aws ecs describe-task-definition,"
                    + " the input of register-task-definition, or a list of containers");
        }
        if (root.get("tags") instanceof ArrayNode tags) {
            tags.removeIf(tag -> tag.path("key").asText().startsWith("aws:"));
            if (tags.isEmpty()) {
                root.remove("tags");
            }
        }
        var document = new TaskDocument(root, json.isArray(), model.remarks());
        Set<String> names = new TreeSet<>();
        for (Container container : document.containers()) {
            if (!container.name().matches("[\\w-]+") || !names.add(container.name())) {
                throw new Mistake("a container is named " + Words.quote(container.name())
                        + "; give each its own name, of letters, digits, _ and -");
            }
        }
        return document;
    }

    private static ObjectNode unwrap(JsonNode json) {
        ObjectNode definition = JsonNodeFactory.instance.objectNode();
        if (json.isArray()) {
            return definition.set("containerDefinitions", json);
        }
        JsonNode described =
                field(json, "taskDefinition").filter(JsonNode::isObject).orElse(json);
        described.forEachEntry((key, value) -> {
            if (!READ_ONLY.matcher(key).matches()) {
                definition.set(key, value);
            }
        });
        if (field(definition, "tags").isEmpty()) {
            field(json, "tags").ifPresent(tags -> definition.set("tags", tags));
        }
        return definition;
    }

    private static Optional<JsonNode> field(JsonNode json, String name) {
        return json.propertyStream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(name))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    ObjectNode json() {
        return root;
    }

    /** Whether it came as a container list, so that its role and volumes are declared elsewhere. */
    boolean bare() {
        return bare;
    }

    List<Remark> remarks() {
        return remarks;
    }

    List<Container> containers() {
        return root.path("containerDefinitions")
                .valueStream()
                .map(json -> new Container((ObjectNode) json))
                .toList();
    }

    Optional<Container> container(String name) {
        return containers().stream()
                .filter(container -> container.name().equals(name))
                .findFirst();
    }

    List<Container> reporters() {
        return containers().stream()
                .filter(container -> container.definition().reporter())
                .toList();
    }

    /** Adds a container that restarts by itself, never takes the task down, and logs where the app does. */
    Container addSidecar(String name, String image, int megabytes, Container app) {
        if (container(name).isPresent()) {
            throw new Mistake("the container name " + name + " is taken; rename that container");
        }
        ObjectNode json = root.withArrayProperty("containerDefinitions").addObject();
        json.put("name", name).put("image", image).put("essential", false).put("user", "0");
        json.putObject("restartPolicy").put("enabled", true).put("restartAttemptPeriod", 60);
        // ECS wants memory on the task or on every container. On both, the containers' sum might pass the task's.
        if (!root.has("memory") && (app.json().has("memory") || app.json().has("memoryReservation"))) {
            json.put("memoryReservation", megabytes);
        }
        if (app.json().has("logConfiguration")) {
            json.set("logConfiguration", app.json().path("logConfiguration").deepCopy());
        }
        return new Container(json);
    }

    Optional<JsonNode> volume(String name) {
        return root.path("volumes")
                .valueStream()
                .filter(volume -> volume.path("name").asText().equals(name))
                .findFirst();
    }

    void declareVolume(String name) {
        if (volume(name).isEmpty()) {
            root.withArrayProperty("volumes").addObject().put("name", name);
        }
    }

    /** A container's own mounts, and those that it takes from others. */
    Stream<Mount> mounts(Container container) {
        Stream<Mount> inherited = container
                .json()
                .path("volumesFrom")
                .valueStream()
                .flatMap(from -> container(from.path("sourceContainer").asText()).stream()
                        .flatMap(source -> source.mounts().stream())
                        .map(mount -> from.path("readOnly").asBoolean() ? mount.readable() : mount));
        return Stream.concat(container.mounts().stream(), inherited);
    }

    /** The mount through which a container sees a path. */
    Optional<Mount> mountOf(Container container, String path) {
        return mounts(container)
                .filter(mount -> mount.holds(path))
                .max(Comparator.comparingInt(mount -> mount.path().length()));
    }

    /** What the product itself would make of the labels. */
    Policy policy() {
        List<ContainerDefinition> definitions =
                containers().stream().map(Container::definition).toList();
        return Labels.parse(
                new TaskDefinition(
                        root.path("family").asText(), root.path("taskRoleArn").textValue(), sharesPids(), definitions),
                Map.of());
    }

    boolean sharesPids() {
        return root.has("pidMode");
    }
}
