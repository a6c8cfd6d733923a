package io.leasewatch.sandbox.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.aws.Place;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Evaluates a template's conditions and functions for one stack. {@code AWS::NoValue} becomes a missing node. */
final class Intrinsics {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}]+)}");

    /** What a {@code Ref} (with an empty attribute) or a {@code GetAtt} gives for a resource. */
    interface Attributes {
        String of(String logicalId, String attribute);
    }

    private final JsonNode template;
    private final Map<String, String> parameters;
    private final Map<String, String> pseudo;
    private final Attributes attributes;

    Intrinsics(
            JsonNode template, Place place, String stackName, Map<String, String> parameters, Attributes attributes) {
        this.template = template;
        this.parameters = parameters;
        this.attributes = attributes;
        pseudo = Map.of(
                "AWS::StackName",
                stackName,
                "AWS::Region",
                place.region(),
                "AWS::AccountId",
                place.account(),
                "AWS::Partition",
                "aws",
                "AWS::URLSuffix",
                "amazonaws.com",
                "AWS::StackId",
                place.arn("cloudformation", "stack/" + stackName + "/" + new UUID(0, 0)));
    }

    /** Throws with the description of the first of the template's {@code Rules} that the parameters break. */
    void checkRules() {
        for (JsonNode rule : template.path("Rules")) {
            if (!rule.has("RuleCondition")
                    || resolve(rule.path("RuleCondition")).asBoolean()) {
                for (JsonNode assertion : rule.path("Assertions")) {
                    if (!resolve(assertion.path("Assert")).asBoolean()) {
                        throw new IllegalArgumentException(
                                assertion.path("AssertDescription").asText());
                    }
                }
            }
        }
    }

    /** Whether a resource or an output has no condition, or one that holds. */
    boolean exists(JsonNode entry) {
        return !entry.has("Condition") || holds(entry.path("Condition").asText());
    }

    JsonNode resolve(JsonNode node) {
        if (node.isArray()) {
            return Json.tree(node.valueStream()
                    .map(this::resolve)
                    .filter(item -> !item.isMissingNode())
                    .toList());
        }
        if (!node.isObject()) {
            return node;
        }
        ObjectNode resolved = Json.object();
        for (var field : node.properties()) {
            String key = field.getKey();
            if (node.size() == 1
                    && (key.equals("Ref")
                            || key.startsWith("Fn::")
                            || (key.equals("Condition") && field.getValue().isTextual()))) {
                return apply(key, field.getValue());
            }
            JsonNode value = resolve(field.getValue());
            if (!value.isMissingNode()) {
                resolved.set(key, value);
            }
        }
        return resolved;
    }

    private JsonNode apply(String function, JsonNode raw) {
        if (function.equals("Fn::If")) { // The branch not taken may name a resource that does not exist.
            return resolve(raw.path(holds(raw.path(0).asText()) ? 1 : 2));
        }
        JsonNode arguments = resolve(raw);
        JsonNode first = arguments.path(0);
        JsonNode second = arguments.path(1);
        return Json.tree(
                switch (function) {
                    case "Ref" -> reference(arguments.asText());
                    case "Fn::GetAtt" -> reference(String.join(".", Json.strings(arguments)));
                    case "Fn::Sub" -> substitute(arguments.isArray() ? first.asText() : arguments.asText(), second);
                    case "Fn::Join" -> String.join(first.asText(), Json.strings(second));
                    case "Fn::Split" -> List.of(second.asText().split(Pattern.quote(first.asText()), -1));
                    case "Fn::Select" -> second.required(first.asInt());
                    case "Condition" -> holds(arguments.asText());
                    case "Fn::Equals" -> Json.strings(first).equals(Json.strings(second));
                    case "Fn::Contains" -> Json.strings(first).contains(second.asText());
                    case "Fn::Not" -> !first.asBoolean();
                    case "Fn::And" -> arguments.valueStream().allMatch(JsonNode::asBoolean);
                    case "Fn::Or" -> arguments.valueStream().anyMatch(JsonNode::asBoolean);
                    default -> throw new IllegalArgumentException("The sandbox can't evaluate " + function);
                });
    }

    private boolean holds(String condition) {
        return resolve(template.path("Conditions").required(condition)).asBoolean();
    }

    private String substitute(String text, JsonNode variables) {
        return VARIABLE.matcher(text).replaceAll(match -> {
            String name = match.group(1);
            JsonNode value = name.startsWith("!")
                    ? Json.tree("${" + name.substring(1) + "}")
                    : variables.has(name) ? variables.path(name) : reference(name);
            if (!value.isValueNode()) {
                throw new IllegalArgumentException("Fn::Sub needs text for " + name);
            }
            return Matcher.quoteReplacement(value.asText());
        });
    }

    private JsonNode reference(String name) {
        if (name.equals("AWS::NoValue")) {
            return MissingNode.getInstance();
        }
        String known = parameters.getOrDefault(name, pseudo.get(name));
        if (known != null) {
            return Parameters.typed(template.path("Parameters").path(name), known);
        }
        String[] parts = name.split("\\.", 2);
        JsonNode resource = template.path("Resources").path(parts[0]);
        if (resource.isMissingNode() || !exists(resource)) {
            throw new IllegalArgumentException("Unresolved resource dependencies [" + parts[0] + "] in the template");
        }
        return Json.tree(attributes.of(parts[0], parts.length == 2 ? parts[1] : ""));
    }
}
