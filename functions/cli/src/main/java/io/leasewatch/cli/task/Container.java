package io.leasewatch.cli.task;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.core.UserError;
import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.ContainerKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** One container of a {@link TaskDocument}. Making a change a second time changes nothing. */
public record Container(ObjectNode json) {
    private static final Pattern SHELL = Pattern.compile("(/usr)?(/bin/)?(ba|da|a)?sh");
    private static final Pattern DROPS_ROOT = Pattern.compile("entrypoint|su-exec|gosu");
    private static final Pattern ROOT = Pattern.compile("(0|root)(:.*)?");

    /** In these images the binary has that file capability, so the kernel won't run it without. */
    private static final Pattern NEEDS_IPC_LOCK =
            Pattern.compile("(.*/)?hashicorp/vault(-enterprise)?:(2\\.0\\.1|1\\.21\\.6|1\\.19\\.17)(-.*)?");

    public String name() {
        return json.path("name").asText();
    }

    public boolean essential() {
        return json.path("essential").asBoolean(true);
    }

    public boolean restarts() {
        return json.at("/restartPolicy/enabled").asBoolean();
    }

    public boolean distroless() {
        return image().contains("distroless");
    }

    public boolean lacksIpcLock() {
        return NEEDS_IPC_LOCK.matcher(image()).matches()
                && json.at("/linuxParameters/capabilities/add")
                        .valueStream()
                        .noneMatch(added -> added.asText().equals("IPC_LOCK"));
    }

    /** Whether the definition itself runs a shell in this image, which proves that there is one. */
    public boolean showsAShell() {
        return startsInAShell(words("entryPoint"))
                || json.at("/healthCheck/command/0").asText().equals("CMD-SHELL");
    }

    public static boolean startsInAShell(List<String> command) {
        return !command.isEmpty() && SHELL.matcher(command.get(0)).matches();
    }

    /** The variables that a shell may drop on the way to the app. */
    public List<String> oddVariables() {
        return pairs("environment", "value").keySet().stream()
                .filter(name -> !name.matches("[A-Za-z_]\\w*"))
                .sorted()
                .toList();
    }

    public String image() {
        return json.path("image").asText();
    }

    public boolean isReporter() {
        return variable(Hook.QUEUE_URL).isPresent();
    }

    public boolean routesLogs() {
        return json.has("firelensConfiguration");
    }

    public boolean logsThroughFireLens() {
        return json.at("/logConfiguration/logDriver").asText().equals("awsfirelens");
    }

    /** Whether its command is sure to run as root. An image's own entry point may drop root, as Vault's does. */
    public boolean staysRoot() {
        return ROOT.matcher(json.path("user").asText()).matches()
                && !words("entryPoint").isEmpty()
                && Wrapper.commandLine(this).stream().noneMatch(DROPS_ROOT.asPredicate());
    }

    /** Whether its command is sure not to run as root. */
    public boolean leavesRoot() {
        String user = json.path("user").asText();
        return (!user.isEmpty() && !Unresolved.in(user) && !ROOT.matcher(user).matches())
                || (image().matches("(.*/)?hashicorp/vault(-enterprise)?([:@].*)?")
                        && words("entryPoint").isEmpty()
                        && !startsInAShell(words("command")));
    }

    public Map<String, String> labels() {
        Map<String, String> labels = new LinkedHashMap<>();
        json.path("dockerLabels").forEachEntry((name, value) -> labels.put(name, value.asText()));
        return labels;
    }

    public boolean hasLeasewatchLabel() {
        return labels().keySet().stream()
                .anyMatch(name -> name.strip().toLowerCase(Locale.ROOT).startsWith("leasewatch."));
    }

    /** Each of its {@code secrets}, and where ECS takes it from. */
    public Map<String, String> injected() {
        return pairs("secrets", "valueFrom");
    }

    ContainerDefinition definition(ContainerKind.Declared declared) {
        Map<String, String> environment = pairs("environment", "value");
        Map<String, String> injected = injected();
        injected.keySet().forEach(name -> environment.put(name, ""));
        json.at("/logConfiguration/secretOptions")
                .forEach(option -> injected.put(
                        ContainerDefinition.LOG_OPTION + option.path("name").asText(),
                        option.path("valueFrom").asText()));
        var clues =
                new ContainerKind.Clues(name(), image(), essential(), Wrapper.commandLine(this), environment, declared);
        return new ContainerDefinition(
                name(),
                image(),
                essential(),
                labels(),
                environment.keySet(),
                injected,
                null,
                ContainerKind.of(clues),
                ContainerDefinition.Links.NONE);
    }

    private Map<String, String> pairs(String field, String value) {
        Map<String, String> pairs = new LinkedHashMap<>();
        json.path(field)
                .forEach(pair ->
                        pairs.put(pair.path("name").asText(), pair.path(value).asText()));
        return pairs;
    }

    public Optional<String> variable(String name) {
        return Optional.ofNullable(pairs("environment", "value").get(name));
    }

    public void setVariable(String name, String value) {
        entry("environment", "name", name).put("value", value);
    }

    /** Replaces the label in whatever letter case it was written. */
    public void setLabel(String name, String value) {
        ObjectNode labels = json.withObjectProperty("dockerLabels");
        labels.remove(labels.propertyStream()
                .map(Map.Entry::getKey)
                .filter(key -> !key.equals(name) && key.strip().equalsIgnoreCase(name))
                .toList());
        labels.put(name, value);
    }

    public List<String> words(String field) {
        return json.path(field).valueStream().map(JsonNode::asText).toList();
    }

    public void setWords(String field, List<String> words) {
        words.forEach(json.putArray(field)::add);
    }

    public List<Mount> mounts() {
        return json.path("mountPoints")
                .valueStream()
                .map(mount -> new Mount(
                        mount.path("sourceVolume").asText(),
                        mount.path("containerPath").asText(),
                        mount.path("readOnly").asBoolean()))
                .toList();
    }

    public void mount(Mount mount) {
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
            throw new UserError("container %s needs the volume %s%s at %s; change what it mounts there"
                    .formatted(name(), mount.volume(), mount.readOnly() ? "" : ", writable,", mount.path()));
        }
    }

    /** The containers whose volumes it takes, which include those that their images declare and we can't see. */
    public List<String> volumesFrom() {
        return json.path("volumesFrom").findValuesAsText("sourceContainer");
    }

    public void takeVolumesFrom(Container source) {
        entry("volumesFrom", "sourceContainer", source.name()).put("readOnly", false);
    }

    /** Mounts the volume writable, also where it is mounted read-only already. */
    public void mountWritable(Mount mount) {
        mount(mount.readable());
        json.path("mountPoints").forEach(point -> {
            if (Mount.tidy(point.path("containerPath").asText()).equals(mount.path())) {
                ((ObjectNode) point).put("readOnly", false);
            }
        });
    }

    /** The TCP ports of its {@code portMappings}. */
    public List<String> ports() {
        return json.path("portMappings")
                .valueStream()
                .filter(mapping -> !mapping.path("protocol").asText().equalsIgnoreCase("udp"))
                .map(mapping -> mapping.path("containerPort").asText())
                .filter(port -> port.matches("[1-9]\\d*"))
                .distinct()
                .toList();
    }

    public List<Dependency> dependencies() {
        return json.path("dependsOn").valueStream().map(Container::dependency).toList();
    }

    public boolean waitsUntilHealthy(Container other) {
        return dependencies().contains(new Dependency(other.name(), Dependency.HEALTHY));
    }

    public void waitUntilHealthy(Container other) {
        dependOn(new Dependency(other.name(), Dependency.HEALTHY));
    }

    /** A stricter dependency on the same container is kept. */
    public void dependOn(Dependency on) {
        if (dependencies().stream().noneMatch(own -> own.covers(on))) {
            entry("dependsOn", "containerName", on.container()).put("condition", on.condition());
        }
    }

    public void stopWaiting(Predicate<Dependency> unwanted) {
        if (json.get("dependsOn") instanceof ArrayNode list) {
            List<JsonNode> kept = list.valueStream()
                    .filter(on -> !unwanted.test(dependency(on)))
                    .toList();
            list.removeAll().addAll(kept);
        }
    }

    private static Dependency dependency(JsonNode on) {
        return new Dependency(
                on.path("containerName").asText(), on.path("condition").asText());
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
