package io.leasewatch.cli.task;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where a task can run, as far as its definition shows. */
public enum Platform {
    FARGATE,
    /** EC2, managed instances or external hosts. */
    NOT_FARGATE,
    /** It names Fargate and another. */
    BOTH,
    /** It names none, and nothing in it rules Fargate out. */
    OPEN;

    private static final Pattern WINDOWS_IMAGE =
            Pattern.compile("(?i)mcr\\.microsoft\\.com/windows[/:]|servercore|nanoserver|[:-]ltsc20\\d\\d");
    private static final Pattern WINDOWS_START = Pattern.compile("(?is)(powershell|cmd)(\\.exe)?|[a-z]:[\\\\/].*");

    public static Platform of(TaskDocument task) {
        JsonNode json = task.json();
        List<String> named = json.path("requiresCompatibilities")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        if (named.contains("FARGATE")) {
            return named.stream().allMatch("FARGATE"::equals) ? FARGATE : BOTH;
        }
        String network = json.path("networkMode").asText();
        if (named.isEmpty()) {
            boolean fits =
                    (network.equals("awsvpc") || Unresolved.in(network)) && json.has("cpu") && json.has("memory");
            return fits || !task.whole() ? OPEN : NOT_FARGATE;
        }
        return named.stream().anyMatch(Unresolved::in) ? OPEN : NOT_FARGATE;
    }

    public static boolean namesManagedInstances(TaskDocument task) {
        return task.json()
                .path("requiresCompatibilities")
                .valueStream()
                .anyMatch(name -> name.asText().equals("MANAGED_INSTANCES"));
    }

    /** On EC2 a Windows task need not say so, and then only its images and paths show it. */
    public static boolean isWindows(TaskDocument task) {
        String declared =
                task.json().at("/runtimePlatform/operatingSystemFamily").asText();
        if (declared.startsWith("WINDOWS") || declared.equals("LINUX")) {
            return !declared.equals("LINUX");
        }
        return task.json().path("placementConstraints").findValuesAsText("expression").stream()
                        .anyMatch(rule -> rule.matches("(?is).*ecs\\.os-type\\s*==\\s*windows.*"))
                || task.containers().stream().anyMatch(Platform::isWindows);
    }

    private static boolean isWindows(Container container) {
        Stream<String> paths = Stream.concat(
                Stream.of(container.json().path("workingDirectory").asText()),
                container.mounts().stream().map(Mount::path));
        return WINDOWS_IMAGE.matcher(container.image()).find()
                || !container.words("credentialSpecs").isEmpty()
                || Stream.concat(Wrapper.commandLine(container).stream().limit(1), paths)
                        .anyMatch(WINDOWS_START.asMatchPredicate());
    }
}
