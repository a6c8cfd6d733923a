package io.leasewatch.cli.task;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.core.UserError;
import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.ContainerKind;
import io.leasewatch.core.fleet.ContainerKind.Role;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.policy.Labels;
import io.leasewatch.core.policy.Policy;
import io.leasewatch.core.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A task definition as RegisterTaskDefinition takes it, open to change. */
public final class TaskDocument {
    /** What DescribeTaskDefinition adds, and RegisterTaskDefinition refuses. */
    private static final Pattern READ_ONLY = Pattern.compile(
            "(?i)taskDefinitionArn|revision|status|requiresAttributes|compatibilities|(de)?registered(At|By)|deleteRequestedAt");

    private static final List<String> FILE_SYSTEMS =
            List.of("efsVolumeConfiguration", "s3filesVolumeConfiguration", "fsxWindowsFileServerVolumeConfiguration");

    /** Far more than ECS allows, and few enough that comparing each with each is quick. */
    private static final int MOST_CONTAINERS = 50;

    private final ObjectNode root;
    private final boolean bare;
    private final List<Remark> remarks;

    private final Unresolved unresolved;

    private TaskDocument(ObjectNode root, boolean bare, List<Remark> remarks, Unresolved unresolved) {
        this.unresolved = unresolved;
        this.root = root;
        this.bare = bare;
        this.remarks = remarks;
    }

    /** Takes the output of describe-task-definition, the input of register-task-definition, or a container list. */
    static TaskDocument of(JsonNode json, boolean hasReferences) {
        var unresolved = new Unresolved(hasReferences, new ArrayList<>());
        var model = new ApiModel(unresolved);
        ObjectNode root = model.conform(unwrap(json));
        if (root.path("containerDefinitions").isEmpty()
                && unresolved
                        .inWiring(new TaskDocument(root, false, List.of(), unresolved))
                        .isEmpty()) {
            throw new UserError("it has no containerDefinitions; give the output of aws ecs describe-task-definition,"
                    + " the input of register-task-definition, or a list of containers");
        }
        if (root.path("containerDefinitions").size() > MOST_CONTAINERS) {
            throw new UserError("ECS allows 10 containers, sidecars included; give one task definition");
        }
        if (root.get("tags") instanceof ArrayNode tags) {
            tags.removeIf(tag -> tag.path("key").asText().startsWith("aws:"));
            if (tags.isEmpty()) {
                root.remove("tags");
            }
        }
        var document = new TaskDocument(root, json.isArray(), model.remarks(), unresolved);
        Set<String> names = new TreeSet<>();
        for (Container container : document.containers()) {
            boolean open = hasReferences && Unresolved.in(container.name());
            if (!(open || container.name().matches("[\\w-]+")) || !names.add(container.name())) {
                throw new UserError("a container is named " + Words.quote(container.name())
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

    public ObjectNode json() {
        return root;
    }

    /** Whether it came as a container list, so that its role and volumes are declared elsewhere. */
    public boolean bare() {
        return bare;
    }

    /** Whether its role and volumes are in sight: it is no container list, or is one that was given a family. */
    public boolean whole() {
        return !bare || root.has("family");
    }

    public Unresolved unresolved() {
        return unresolved;
    }

    public List<Remark> remarks() {
        return remarks;
    }

    public List<Container> containers() {
        return root.path("containerDefinitions")
                .valueStream()
                .map(json -> new Container((ObjectNode) json))
                .toList();
    }

    public Optional<Container> container(String name) {
        return containers().stream()
                .filter(container -> container.name().equals(name))
                .findFirst();
    }

    public List<Container> reporters() {
        return containers().stream().filter(Container::isReporter).toList();
    }

    /** Adds a container that restarts by itself, never takes the task down, and logs where the app does. */
    public Container addSidecar(String name, String image, Container app) {
        if (container(name).isPresent()) {
            throw new UserError("the container name " + name + " is taken; rename that container");
        }
        ObjectNode json = root.withArrayProperty("containerDefinitions").addObject();
        json.put("name", name).put("image", image).put("essential", false).put("user", "0");
        json.putObject("restartPolicy").put("enabled", true).put("restartAttemptPeriod", 60);
        if (app.json().has("logConfiguration")) {
            json.set("logConfiguration", app.json().path("logConfiguration").deepCopy());
        }
        return new Container(json);
    }

    public Optional<JsonNode> volume(String name) {
        return root.path("volumes")
                .valueStream()
                .filter(volume -> volume.path("name").asText().equals(name))
                .findFirst();
    }

    public void declareVolume(String name) {
        if (volume(name).isEmpty()) {
            root.withArrayProperty("volumes").addObject().put("name", name);
        }
    }

    /** A container's own mounts, and those that it takes from others. */
    public Stream<Mount> mounts(Container container) {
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
    public Optional<Mount> mountOf(Container container, String path) {
        return mounts(container)
                .filter(mount -> mount.holds(path))
                .max(Comparator.comparingInt(mount -> mount.path().length()));
    }

    /** Whether a volume outlives its task, so that replicas write the same files. */
    public boolean sharedBetweenTasks(String name) {
        return volume(name)
                .filter(volume -> !volume.at("/host/sourcePath").asText().isEmpty()
                        || FILE_SYSTEMS.stream().anyMatch(volume::has)
                        || volume.at("/dockerVolumeConfiguration/scope")
                                .asText()
                                .equals("shared"))
                .isPresent();
    }

    public Stream<String> writtenVolumes(Container container) {
        return mounts(container)
                .filter(mount -> !mount.readOnly())
                .map(Mount::volume)
                .distinct();
    }

    /** Whether the container starts only after another has had the volume to itself, as one that sets its owner has. */
    public boolean preparesFor(Container container, String volume) {
        return container.dependencies().stream()
                .filter(on -> !on.condition().equals(Dependency.START))
                .flatMap(on -> container(on.container()).stream())
                .anyMatch(other -> writtenVolumes(other).anyMatch(volume::equals));
    }

    /** By the rule that the audit uses too. */
    public ContainerKind kind(Container container) {
        return definition(container).kind();
    }

    public List<Container> withRole(Role role) {
        return containers().stream()
                .filter(container -> kind(container).role() == role)
                .toList();
    }

    public ContainerDefinition definition(Container container) {
        ContainerKind.Declared declared = ContainerKind.Declared.NOTHING;
        if (container.routesLogs()) {
            declared = ContainerKind.Declared.LOG_ROUTER;
        } else if (root.at("/proxyConfiguration/containerName").asText().equals(container.name())) {
            declared = ContainerKind.Declared.MESH_PROXY;
        } else if (containers().stream()
                .flatMap(other -> other.dependencies().stream())
                .anyMatch(on -> on.container().equals(container.name()) && on.awaitsExit())) {
            declared = ContainerKind.Declared.INIT;
        }
        return container.definition(declared);
    }

    /** What the product itself would make of the labels. */
    public Policy policy() {
        List<ContainerDefinition> definitions =
                containers().stream().map(this::definition).toList();
        return Labels.parse(
                new TaskDefinition(
                        root.path("family").asText(),
                        root.path("taskRoleArn").textValue(),
                        sharesPids(),
                        definitions,
                        Set.of()),
                Map.of());
    }

    public boolean sharesPids() {
        return root.has("pidMode");
    }
}
