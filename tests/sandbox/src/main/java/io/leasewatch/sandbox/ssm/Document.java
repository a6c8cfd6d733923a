package io.leasewatch.sandbox.ssm;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.aws.AwsError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Command document of schema 2.2 with one shell step, and string parameters. */
record Document(JsonNode content) {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{\\s*([^}]*?)\\s*}}");

    Document {
        JsonNode steps = content.path("mainSteps");
        if (steps.size() != 1 || !steps.path(0).path("action").asText().equals("aws:runShellScript")) {
            throw new AwsError("InvalidDocumentContent", "The sandbox runs documents of one aws:runShellScript step.");
        }
        PLACEHOLDER.matcher(steps.toString()).results().forEach(placeholder -> {
            if (!content.path("parameters").has(placeholder.group(1))) {
                throw new AwsError("InvalidDocumentContent", "Parameter " + placeholder.group(1) + " is not declared.");
            }
        });
    }

    /** What an agent is to run. */
    record Step(String script, Map<String, String> environment, Duration timeout) {}

    /**
     * Checks the parameters as SendCommand does, and fills them in as an agent does.
     *
     * @param interpolates whether the agent knows {@code interpolationType: ENV_VAR}
     */
    Step bind(JsonNode given, boolean interpolates) {
        JsonNode declared = content.path("parameters");
        given.fieldNames().forEachRemaining(name -> require(declared.has(name), name, "is not in the document"));
        Map<String, String> pasted = new HashMap<>();
        Map<String, String> environment = new HashMap<>();
        for (Map.Entry<String, JsonNode> parameter : declared.properties()) {
            String name = parameter.getKey();
            String value = checked(name, parameter.getValue(), given.path(name));
            if (interpolates
                    && parameter.getValue().path("interpolationType").asText().equals("ENV_VAR")) {
                environment.put("SSM_" + name, value);
                pasted.put(name, "$SSM_" + name);
            } else {
                pasted.put(name, value);
            }
        }
        JsonNode inputs = content.path("mainSteps").path(0).path("inputs");
        List<String> lines = new ArrayList<>();
        inputs.path("runCommand").forEach(line -> lines.add(paste(line.asText(), pasted)));
        long seconds = Long.parseLong(paste(inputs.path("timeoutSeconds").asText("3600"), pasted));
        return new Step(String.join("\n", lines) + "\n", environment, Duration.ofSeconds(seconds));
    }

    private static String checked(String name, JsonNode rules, JsonNode values) {
        require(values.size() == 1 || (values.isEmpty() && rules.has("default")), name, "needs one value");
        String value = (values.isEmpty() ? rules.path("default") : values.path(0)).asText();
        // A pattern may match anywhere in the value unless it is anchored.
        require(
                Pattern.compile(rules.path("allowedPattern").asText(""))
                        .matcher(value)
                        .find(),
                name,
                "is not allowed");
        require(value.length() <= rules.path("maxChars").asInt(Integer.MAX_VALUE), name, "is too long");
        return value;
    }

    private static String paste(String text, Map<String, String> values) {
        return PLACEHOLDER
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(values.getOrDefault(found.group(1), found.group())));
    }

    private static void require(boolean holds, String name, String otherwise) {
        if (!holds) {
            throw new AwsError("InvalidParameters", "Parameter " + name + " " + otherwise + ".");
        }
    }
}
