package io.leasewatch.cli.onboard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.core.Mistake;
import io.leasewatch.core.fleet.ContainerDefinition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** One container of a {@link TaskDocument}. Making a change a second time changes nothing. */
record Container(ObjectNode json) {
    private static final Pattern SHELL = Pattern.compile("(/usr)?(/bin/)?(ba|da|a)?sh");

    /** In these images the binary has that file capability, so the kernel won't run it without. */
    private static final Pattern NEEDS_IPC_LOCK =
            Pattern.compile("(.*/)?hashicorp/vault(-enterprise)?:(2\\.0\\.1|1\\.21\\.6|1\\.19\\.17)(-.*)?");

    String name() {
        return json.path("name").asText();
    }

    boolean essential() {
        return json.path("essential").asBoolean(true);
    }

    boolean restarts() {
        return json.at("/restartPolicy/enabled").asBoolean();
    }

    boolean distroless() {
        return json.path("image").asText().contains("distroless");
    }

    boolean lacksIpcLock() {
        return NEEDS_IPC_LOCK.matcher(json.path("image").asText()).matches()
                && json.at("/linuxParameters/capabilities/add")
                        .valueStream()
                        .noneMatch(added -> added.asText().equals("IPC_LOCK"));
    }

    /** Whether the definition itself runs a shell in this image, which proves that there is one. */
    boolean showsAShell() {
        return startsInAShell(words("entryPoint"))
                || json.at("/healthCheck/command/0").asText().equals("CMD-SHELL");
    }

    static boolean startsInAShell(List<String> command) {
        return !command.isEmpty() && SHELL.matcher(command.get(0)).matches();
    }

    /** The variables that dash would drop on the way to the app. */
    List<String> oddVariables() {
        return definition().variables().stream()
                .filter(name -> !name.matches("[A-Za-z_]\\w*"))
                .sorted()
                .toList();
    }

    ContainerDefinition definition() {
        Map<String, String> labels = new LinkedHashMap<>();
        json.path("dockerLabels").forEachEntry((name, value) -> labels.put(name, value.asText()));
        Map<String, String> injected = pairs("secrets", "valueFrom");
        Set<String> variables = new TreeSet<>(pairs("environment", "value").keySet());
        return new ContainerDefinition(
                name(), json.path("image").asText(), essential(), labels, variables, injected, null);
    }

    private Map<String, String> pairs(String field, String value) {
        Map<String, String> pairs = new LinkedHashMap<>();
        json.path(field)
                .forEach(pair ->
                        pairs.put(pair.path("name").asText(), pair.path(value).asText()));
        return pairs;
    }

    Optional<String> variable(String name) {
        return Optional.ofNullable(pairs("environment", "value").get(name));
    }

    void setVariable(String name, String value) {
        entry("environment", "name", name).put("value", value);
    }

    /** Replaces the label in whatever letter case it was written. */
    void setLabel(String name, String value) {
        ObjectNode labels = json.withObjectProperty("dockerLabels");
        labels.remove(labels.propertyStream()
                .map(Map.Entry::getKey)
                .filter(key -> !key.equals(name) && key.strip().equalsIgnoreCase(name))
                .toList());
        labels.put(name, value);
    }

    List<String> words(String field) {
        return json.path(field).valueStream().map(JsonNode::asText).toList();
    }

    void setWords(String field, List<String> words) {
        words.forEach(json.putArray(field)::add);
    }

    List<Mount> mounts() {
        return json.path("mountPoints")
                .valueStream()
                .map(mount -> new Mount(
                        mount.path("sourceVolume").asText(),
                        mount.path("containerPath").asText(),
                        mount.path("readOnly").asBoolean()))
                .toList();
    }

    void mount(Mount mount) {
        Optional<Mount> taken = mounts().stream()
                .filter(other -> other.path().equals(mount.path()))
                .findFirst();
        if (taken.isEmpty()) {
            json.withArrayProperty("mountPoints")
                    .addObject()
                    .put("sourceVolume", mount.volume())
                    .put("containerPath", mount.path())
                    .put("readOnly", mount.readOnly());
        } else if (!taken.get().samePlace(mount) || (taken.get().readOnly() && !mount.readOnly())) {
            throw new Mistake("container %s needs the volume %s%s at %s; change what it mounts there"
                    .formatted(name(), mount.volume(), mount.readOnly() ? "" : ", writable,", mount.path()));
        }
    }

    /** The containers whose volumes it takes, which include those that their images declare and we can't see. */
    List<String> volumesFrom() {
        return json.path("volumesFrom").findValuesAsText("sourceContainer");
    }

    void takeVolumesFrom(Container source) {
        entry("volumesFrom", "sourceContainer", source.name()).put("readOnly", true);
    }

    boolean waitsUntilHealthy(Container other) {
        return json.path("dependsOn")
                .valueStream()
                .anyMatch(on -> on.path("containerName").asText().equals(other.name())
                        && on.path("condition").asText().equals("HEALTHY"));
    }

    void waitUntilHealthy(Container other) {
        entry("dependsOn", "containerName", other.name()).put("condition", "HEALTHY");
    }

    /** The last element of a list with that key, which is the one that counts; a new one if there is none. */
    private ObjectNode entry(String list, String key, String value) {
        ArrayNode entries = json.withArrayProperty(list);
        return entries.valueStream()
                .filter(entry -> entry.path(key).asText().equals(value))
                .map(ObjectNode.class::cast)
                .reduce((earlier, later) -> later)
                .orElseGet(() -> entries.addObject().put(key, value));
    }
}
