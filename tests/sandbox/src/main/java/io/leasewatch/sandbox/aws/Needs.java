package io.leasewatch.sandbox.aws;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.iam.Access;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The rights that calls to moto's services need, by AWS's service authorization reference. */
record Needs(Place place) {

    static List<Access> of(Request request) {
        return new Needs(request.place()).all(request);
    }

    private List<Access> all(Request request) {
        String name = request.name();
        JsonNode input = request.input();
        return switch (request.service()) {
            case "dynamodb" -> dynamoDb(request);
            case "sqs" -> List.of(Access.of(name.replaceFirst("Batch$", ""), place.arn("sqs", Queues.nameIn(request))));
            case "events" ->
                request.action().equals("PutEvents")
                        ? input.path("Entries")
                                .valueStream()
                                .map(this::event)
                                .distinct()
                                .toList()
                        : List.of(Access.of(name, "*"));
            case "secretsmanager" ->
                List.of(Access.of(name, arn("secretsmanager", "secret:", request.text("SecretId"))));
            case "ssm" ->
                Json.strings(input.has("Names") ? input.path("Names") : Json.tree(request.text("Name"))).stream()
                        .map(parameter -> Access.of(name, arn("ssm", "parameter/", parameter.replaceFirst("^/", ""))))
                        .toList();
            case "kms" -> List.of(Access.of(name, arn("kms", "key/", request.text("KeyId"))));
            case "sns" -> List.of(Access.of(name, arn("sns", "", request.text("TopicArn"))));
            case "iam" ->
                List.of(Access.of(name, input.has("RoleName") ? place.roleArn(request.text("RoleName")) : "*"));
            case "sts" ->
                request.action().equals("GetCallerIdentity")
                        ? List.of()
                        : List.of(Access.of(name, request.text("RoleArn")));
            case "lambda" ->
                List.of(Access.of("lambda:InvokeFunction", arn("lambda", "function:", request.text("FunctionName"))));
            default -> List.of(Access.of(name, "*"));
        };
    }

    private Access event(JsonNode entry) {
        return Access.of(
                        "events:PutEvents",
                        arn("events", "event-bus/", entry.path("EventBusName").asText("default")))
                .with("events:source", entry.path("Source").asText())
                .with("events:detail-type", entry.path("DetailType").asText());
    }

    private List<Access> dynamoDb(Request request) {
        JsonNode input = request.input();
        if (input.has("RequestItems")) {
            return input.path("RequestItems")
                    .propertyStream()
                    .map(table -> onTable(
                            request.action(), table.getKey(), table.getValue().findValues("pk")))
                    .toList();
        }
        if (input.has("TransactItems")) {
            // A transaction needs the right to each of its parts: Put needs PutItem, and so on.
            return input.path("TransactItems")
                    .valueStream()
                    .flatMap(JsonNode::propertyStream)
                    .map(part -> onItem(part.getKey() + "Item", part.getValue()))
                    .toList();
        }
        return List.of(onItem(request.action(), input));
    }

    private Access onItem(String action, JsonNode input) {
        JsonNode key = input.has("KeyConditionExpression")
                ? queriedKey(input)
                : input.path(input.has("Key") ? "Key" : "Item").path("pk");
        return onTable(action, input.path("TableName").asText(), key.isMissingNode() ? List.of() : List.of(key));
    }

    private static JsonNode queriedKey(JsonNode query) {
        Matcher equality = Pattern.compile("([#\\w]+)\\s*=\\s*(:\\w+)")
                .matcher(query.path("KeyConditionExpression").asText());
        while (equality.find()) {
            if (query.path("ExpressionAttributeNames")
                    .path(equality.group(1))
                    .asText(equality.group(1))
                    .equals("pk")) {
                return query.path("ExpressionAttributeValues").path(equality.group(2));
            }
        }
        // An absent key would satisfy ForAllValues, so one that can't be read must match nothing.
        return Json.object("S", "(unreadable key condition)");
    }

    private Access onTable(String action, String table, List<JsonNode> keys) {
        return Access.of("dynamodb:" + action, arn("dynamodb", "table/", table))
                .with(
                        "dynamodb:LeadingKeys",
                        keys.stream()
                                .map(key -> key.path("S").asText())
                                .distinct()
                                .toList());
    }

    private String arn(String service, String kind, String nameOrArn) {
        if (nameOrArn.isEmpty()) {
            return "*";
        }
        return nameOrArn.startsWith("arn:") ? nameOrArn : place.arn(service, kind + nameOrArn);
    }
}
