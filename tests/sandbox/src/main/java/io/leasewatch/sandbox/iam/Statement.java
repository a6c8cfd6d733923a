package io.leasewatch.sandbox.iam;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Json;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A policy statement with its intrinsics resolved. What it can't evaluate, it refuses rather than ignores. */
public record Statement(String role, String policy, int index, JsonNode body) {
    private static final Set<String> KNOWN = Set.of("Sid", "Effect", "Action", "Resource", "Condition");

    public Statement {
        for (var field : body.properties()) {
            if (!KNOWN.contains(field.getKey())) {
                throw new IllegalArgumentException("The sandbox can't evaluate " + field.getKey() + " in " + policy);
            }
        }
    }

    boolean allows() {
        return body.path("Effect").asText().equals("Allow");
    }

    Stream<Grant> grants() {
        return Json.strings(body.path("Action")).stream().map(action -> new Grant(role, policy, index, action));
    }

    /** The actions of this statement that cover the access. */
    List<Grant> covering(Access access) {
        List<Grant> named = grants().filter(grant -> like(
                        grant.action().toLowerCase(Locale.ROOT), access.action().toLowerCase(Locale.ROOT)))
                .toList();
        boolean applies = !named.isEmpty()
                && Json.strings(body.path("Resource")).stream().anyMatch(arn -> like(arn, access.resource()))
                && body.path("Condition")
                        .propertyStream()
                        .allMatch(test -> holds(test.getKey(), test.getValue(), access));
        return applies ? named : List.of();
    }

    private static boolean holds(String operator, JsonNode keys, Access access) {
        String comparison =
                operator.replaceFirst("^For(AllValues|AnyValue):", "").replaceFirst("IfExists$", "");
        BiPredicate<String, String> same = switch (comparison) {
            case "StringEquals", "Bool" -> String::equals;
            case "StringNotEquals" -> (unwanted, value) -> !unwanted.equals(value);
            case "StringLike", "ArnLike", "ArnEquals" -> Statement::like;
            default -> throw new IllegalArgumentException("The sandbox can't evaluate the operator " + operator);
        };
        return keys.propertyStream().allMatch(key -> {
            if (comparison.equals("StringNotEquals") && key.getValue().isArray()) {
                throw new IllegalArgumentException("The sandbox can't evaluate StringNotEquals with a list");
            }
            List<String> given = access.context().getOrDefault(key.getKey(), List.of());
            Predicate<String> wanted =
                    value -> Json.strings(key.getValue()).stream().anyMatch(pattern -> same.test(pattern, value));
            // As in IAM, ForAllValues holds when the call has no such key at all.
            return operator.startsWith("ForAllValues:")
                    ? given.stream().allMatch(wanted)
                    : given.stream().anyMatch(wanted) || (given.isEmpty() && operator.endsWith("IfExists"));
        });
    }

    private static boolean like(String pattern, String text) {
        String regex = Pattern.quote(pattern).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
        return Pattern.compile(regex, Pattern.DOTALL).matcher(text).matches();
    }
}
