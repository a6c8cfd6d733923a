package io.leasewatch.sandbox.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.aws.Gateway;
import io.leasewatch.sandbox.iam.Rights;
import io.leasewatch.sandbox.iam.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Creates a stack's resources, each when something first refers to it. Those that no test can use get only a name. */
final class Provisioner {
    private final Gateway aws;
    private final String stackName;
    private final JsonNode resources;
    private final Intrinsics intrinsics;
    private final Map<String, Map<String, String>> created = new HashMap<>();

    Provisioner(Gateway aws, JsonNode template, String stackName, Map<String, String> parameters) {
        this.aws = aws;
        this.stackName = stackName;
        resources = template.path("Resources");
        intrinsics = new Intrinsics(template, aws.place(), stackName, parameters, this::attribute);
    }

    /** Takes over the resources of the stack that this one updates. */
    void keep(Provisioner before) {
        created.putAll(before.created);
    }

    Intrinsics intrinsics() {
        return intrinsics;
    }

    /** Creates them all, and gives each one's type and resolved properties by its logical id. */
    Map<String, JsonNode> createAll() {
        intrinsics.checkRules();
        Map<String, JsonNode> all = new LinkedHashMap<>();
        for (var resource : resources.properties()) {
            if (intrinsics.exists(resource.getValue())) {
                attribute(resource.getKey(), "");
                all.put(
                        resource.getKey(),
                        Json.object(
                                "Type", resource.getValue().path("Type"), "Properties", properties(resource.getKey())));
            }
        }
        return all;
    }

    synchronized String attribute(String id, String attribute) {
        Map<String, String> attributes = created.get(id);
        if (attributes == null) {
            attributes = create(id);
            created.put(id, attributes);
        }
        String value = attributes.get(attribute);
        if (value == null) {
            throw new IllegalArgumentException("The sandbox knows no attribute " + attribute + " of " + id);
        }
        return value;
    }

    /** A role's inline and managed policies. AWS's own managed policies grant nothing that the sandbox serves. */
    Rights rights(String roleId) {
        List<Statement> statements = new ArrayList<>();
        for (JsonNode policy : resources.path(roleId).at("/Properties/Policies")) {
            JsonNode chosen = intrinsics.resolve(policy);
            if (!chosen.isMissingNode()) {
                addStatements(
                        statements,
                        roleId,
                        chosen.path("PolicyName").asText(),
                        policy.has("PolicyDocument") ? policy : chosen);
            }
        }
        List<String> attached = Json.strings(properties(roleId).path("ManagedPolicyArns"));
        created.forEach((id, attributes) -> {
            if (attached.contains(attributes.get(""))) {
                addStatements(statements, roleId, id, resources.path(id).path("Properties"));
            }
        });
        return new Rights(statements);
    }

    private void addStatements(List<Statement> statements, String role, String name, JsonNode policy) {
        JsonNode listed = policy.at("/PolicyDocument/Statement");
        for (int i = 0; i < listed.size(); i++) {
            JsonNode statement = intrinsics.resolve(listed.get(i));
            if (!statement.isMissingNode()) {
                statements.add(new Statement(role, name, i, statement));
            }
        }
    }

    private JsonNode properties(String id) {
        return intrinsics.resolve(resources.path(id).path("Properties"));
    }

    private Map<String, String> create(String id) {
        String name = stackName + "-" + id;
        return switch (resources.path(id).path("Type").asText()) {
            case "AWS::DynamoDB::Table" ->
                table(properties(id).path("TableName").asText(name), properties(id));
            case "AWS::SQS::Queue" -> queue(name, properties(id));
            case "AWS::SecretsManager::Secret" -> Map.of("", secret(name, properties(id)));
            case "AWS::SNS::Topic" ->
                Map.of(
                        "",
                        aws.admin("sns:CreateTopic", Json.object("Name", name)).element("TopicArn"),
                        "TopicName",
                        name);
            case "AWS::IAM::Role" -> role(properties(id).path("RoleName").asText(name));
            case "AWS::IAM::ManagedPolicy" ->
                Map.of("", "arn:aws:iam::" + aws.place().account() + ":policy/" + name);
            case "AWS::Logs::LogGroup" -> Map.of("", name, "Arn", aws.place().arn("logs", "log-group:" + name + ":*"));
            case "AWS::Lambda::Function" -> Map.of("", name, "Arn", aws.place().arn("lambda", "function:" + name));
            case "AWS::Events::Rule" -> Map.of("", name, "Arn", aws.place().arn("events", "rule/" + name));
            case "AWS::CloudWatch::Alarm" -> Map.of("", name, "Arn", aws.place().arn("cloudwatch", "alarm:" + name));
            default -> Map.of("", name);
        };
    }

    private Map<String, String> role(String name) {
        return Map.of(
                "",
                name,
                "Arn",
                aws.place().roleArn(name),
                "RoleId",
                aws.identities().roleId(name));
    }

    /** The logical id of the resource that has this name or ARN. */
    synchronized String logicalId(String nameOrArn) {
        return created.entrySet().stream()
                .filter(resource -> nameOrArn.equals(resource.getValue().get(""))
                        || nameOrArn.equals(resource.getValue().get("Arn")))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(stackName + " has no resource " + nameOrArn))
                .getKey();
    }

    private Map<String, String> table(String name, JsonNode properties) {
        ObjectNode input = properties.<ObjectNode>deepCopy().retain("BillingMode", "AttributeDefinitions", "KeySchema");
        aws.admin("dynamodb:CreateTable", input.put("TableName", name));
        aws.tables().created(name, properties);
        if (properties.has("TimeToLiveSpecification")) {
            aws.admin(
                    "dynamodb:UpdateTimeToLive",
                    Json.object(
                            "TableName", name, "TimeToLiveSpecification", properties.path("TimeToLiveSpecification")));
        }
        return Map.of("", name, "Arn", aws.place().arn("dynamodb", "table/" + name));
    }

    private Map<String, String> queue(String name, JsonNode properties) {
        ObjectNode attributes = Json.object();
        properties.forEachEntry(
                (key, value) -> attributes.put(key, value.isObject() ? value.toString() : value.asText()));
        aws.admin("sqs:CreateQueue", Json.object("QueueName", name, "Attributes", attributes));
        return Map.of("", aws.queues().url(name), "Arn", aws.place().arn("sqs", name), "QueueName", name);
    }

    private String secret(String name, JsonNode properties) {
        JsonNode recipe = Json.object(
                "PasswordLength",
                properties.at("/GenerateSecretString/PasswordLength").asInt(32),
                "ExcludePunctuation",
                true);
        JsonNode value =
                aws.admin("secretsmanager:GetRandomPassword", recipe).json().path("RandomPassword");
        return aws.admin("secretsmanager:CreateSecret", Json.object("Name", name, "SecretString", value))
                .json()
                .path("ARN")
                .asText();
    }
}
