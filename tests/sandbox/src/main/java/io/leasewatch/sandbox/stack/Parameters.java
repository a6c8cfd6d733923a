package io.leasewatch.sandbox.stack;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** A template's parameters, with CloudFormation's checks. */
final class Parameters {
    private Parameters() {}

    /** Every parameter's value, given or default. */
    static Map<String, String> resolve(JsonNode declared, Map<String, String> given) {
        for (String name : given.keySet()) {
            if (!declared.has(name)) {
                throw new IllegalArgumentException("Parameters: [" + name + "] do not exist in the template");
            }
        }
        Map<String, String> values = new LinkedHashMap<>();
        for (var parameter : declared.properties()) {
            String name = parameter.getKey();
            JsonNode rules = parameter.getValue();
            if (!given.containsKey(name) && !rules.has("Default")) {
                throw new IllegalArgumentException("Parameters: [" + name + "] must have values");
            }
            String value = given.getOrDefault(name, rules.path("Default").asText());
            Json.strings(typed(rules, value)).forEach(item -> check(name, rules, item));
            values.put(name, value);
        }
        return values;
    }

    /** What a {@code Ref} to it gives: text, or a list of texts. */
    static JsonNode typed(JsonNode rules, String value) {
        return rules.path("Type").asText().contains("List")
                ? Json.tree(Stream.of(value.split(",", -1)).map(String::strip).toList())
                : Json.tree(value);
    }

    private static void check(String name, JsonNode rules, String value) {
        if (rules.has("AllowedValues")) {
            require(
                    Json.strings(rules.path("AllowedValues")).contains(value),
                    name,
                    "be one of " + rules.path("AllowedValues"));
        }
        if (rules.has("AllowedPattern")) {
            require(
                    value.matches(rules.path("AllowedPattern").asText()),
                    name,
                    "match " + rules.path("AllowedPattern").asText());
        }
        require(
                value.length() >= rules.path("MinLength").asInt(0),
                name,
                "be no shorter than " + rules.path("MinLength"));
        require(
                value.length() <= rules.path("MaxLength").asInt(4096),
                name,
                "be no longer than " + rules.path("MaxLength").asInt(4096));
        if (rules.path("Type").asText().equals("Number")) {
            require(value.matches("-?\\d+(\\.\\d+)?"), name, "be a number");
            double number = Double.parseDouble(value);
            require(number >= rules.path("MinValue").asDouble(number), name, "be at least " + rules.path("MinValue"));
            require(number <= rules.path("MaxValue").asDouble(number), name, "be at most " + rules.path("MaxValue"));
        }
    }

    private static void require(boolean holds, String name, String rule) {
        if (!holds) {
            throw new IllegalArgumentException("Parameter '" + name + "' must " + rule);
        }
    }
}
