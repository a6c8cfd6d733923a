package io.leasewatch.cli.onboard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.cli.Run;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** Runs onboard and lint as the root command does, on the examples in infra/examples/before. */
abstract class WithTheCommands {
    static final ObjectMapper JSON = new ObjectMapper();
    static final Path EXAMPLES = Path.of(System.getProperty("leasewatch.root"), "infra", "examples");
    static final String QUEUE = "https://sqs.us-east-1.amazonaws.com/123456789012/leasewatch-receipts";

    /** The options for each example. A space separates arguments. */
    static final Map<String, String> OPTIONS = Map.of(
            "jvm", "--secret db=database/creds/api --secret config=secret/data/api --env db",
            "distroless",
                    "--secret db=database/creds/worker --add-agent hashicorp/vault:2.0.2"
                            + " --vault-address https://vault.example.com:8200 --vault-role worker",
            "nginx",
                    "--secret tls=pki/issue/web --common-name tls=www.example.com --file tls=/etc/nginx/tls/web.crt"
                            + " --label change-mode=signal --family web --task-role arn:aws:iam::123456789012:role/web"
                            + " --entry-point [\"/docker-entrypoint.sh\"] --command [\"nginx\",\"-g\",\"daemon\\u0020off;\"]");

    @TempDir
    Path scratch;

    static JsonNode example(String name) throws IOException {
        return JSON.readTree(EXAMPLES.resolve("before/" + name + ".json").toFile());
    }

    static Path sampleFile(String name) {
        return Path.of(URI.create(WithTheCommands.class.getResource(name).toString()));
    }

    static JsonNode sample(String name) throws IOException {
        return JSON.readTree(sampleFile(name + ".json").toFile());
    }

    static JsonNode container(JsonNode task, String name) {
        return task.path("containerDefinitions")
                .valueStream()
                .filter(container -> container.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    Path save(JsonNode json) throws IOException {
        return Files.writeString(Files.createTempFile(scratch, "task", ".json"), json.toString());
    }

    JsonNode onboarded(String example) throws IOException {
        return onboard(example(example), OPTIONS.get(example)).json();
    }

    /** A path as one word of the options, although it may have spaces. */
    static String word(Path path) {
        return path.toString().replace(' ', '\0');
    }

    Run onboard(JsonNode input, String options) throws IOException {
        return onboard(save(input), options);
    }

    Run onboard(Path input, String options) {
        var arguments = new ArrayList<>(
                List.of(input.toString(), "--out", scratch.resolve("out").toString()));
        arguments.addAll(List.of("--hook-image", "example/leasewatch-hook:0.1.0"));
        if (!options.contains("--queue-url")) {
            arguments.addAll(List.of("--queue-url", QUEUE));
        }
        for (String word : options.split(" ", -1)) {
            arguments.add(word.replace('\0', ' '));
        }
        return Run.of(new OnboardCommand(), arguments.toArray(String[]::new));
    }

    Run lint(JsonNode definition) throws IOException {
        return Run.of(new LintCommand(), save(definition).toString());
    }

    String written(String file) throws IOException {
        return Files.readString(scratch.resolve("out").resolve(file));
    }

    /** Applies edits of the form {@code /pointer=JSON}, separated by {@code &}. {@code null} removes. */
    static JsonNode edit(JsonNode json, String edits) throws IOException {
        for (var change : edits.split(" & ", -1)) {
            var parts = change.replace("APP", "containerDefinitions/0")
                    .replace("REPORTER", "containerDefinitions/2")
                    .split("=", 2);
            var slash = parts[0].lastIndexOf('/');
            var parent = json.at(parts[0].substring(0, slash));
            var value = JSON.readTree(parts[1]);
            if (parent instanceof ArrayNode list) {
                int index = Integer.parseInt(parts[0].substring(slash + 1));
                list.remove(index);
                if (!value.isNull()) {
                    list.insert(index, value);
                }
            } else {
                ((ObjectNode) parent).set(parts[0].substring(slash + 1), value);
            }
        }
        return json;
    }
}
