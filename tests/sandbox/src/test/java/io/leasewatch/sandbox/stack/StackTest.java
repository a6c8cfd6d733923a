package io.leasewatch.sandbox.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.aws.Reply;
import io.leasewatch.sandbox.iam.Grant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class StackTest {
    private final Sandbox sandbox = Sandbox.shared();
    private final String name = "stack-" + UUID.randomUUID();

    @Test
    void refusesParametersAsCloudFormationWould() {
        Map.of(
                        Map.of("Mode", "loud"), "'Mode' must be one of",
                        Map.of("Budget", "0"), "'Budget' must be at least 1",
                        Map.of("Clusters", "a,b c"), "'Clusters' must match",
                        Map.of("Colour", "red"), "[Colour] do not exist",
                        Map.of("VaultAuth", "token"), "need VaultCredentialArn")
                .forEach((parameters, message) ->
                        assertThatThrownBy(() -> deploy(parameters)).hasMessageContaining(message));
    }

    @Test
    void leavesOutWhatItsConditionsSwitchOff() {
        Stack stack = deploy(Map.of());

        assertThatThrownBy(() -> stack.function("PulseFunction")).hasMessageContaining("has no function PulseFunction");
        assertThat(sandbox.stacks().document(name + "-ReloadDocument")).isEmpty();
        assertThat(stack.function("SweepFunction").environment()).containsEntry("LEASEWATCH_MODE", "observe");
    }

    @Test
    void resolvesEveryOptInAndShowsItsOutputsToTheCli() {
        String secret = sandbox.secret(name, "value");
        Stack stack = deploy(Map.of(
                "Mode",
                "enforce",
                "VaultAddress",
                "http://127.0.0.1:1",
                "VaultCaArn",
                secret,
                "VaultCredentialArn",
                secret,
                "EnableKv1",
                "true",
                "EnableRunCommand",
                "true",
                "EnableExec",
                "true",
                "SubnetIds",
                "subnet-1,subnet-2",
                "SecurityGroupIds",
                "sg-1",
                "EventBusName",
                name));

        String outputs = sandbox.awsCli(
                        "cloudformation",
                        "describe-stacks",
                        "--stack-name",
                        name,
                        "--output",
                        "text",
                        "--query",
                        "Stacks[0].Outputs[?OutputKey=='ReceiptQueueUrl'].OutputValue")
                .run()
                .orThrow();

        assertThat(outputs.strip())
                .isEqualTo(stack.ref("ReceiptQueue"))
                .startsWith(sandbox.aws().url());
        assertThat(sandbox.stacks().document(stack.ref("ReloadDocument"))).isPresent();
        assertThat(call(
                                stack,
                                "SweepFunction",
                                "secretsmanager:GetSecretValue",
                                Json.object("SecretId", stack.ref("Kv1Key")))
                        .json()
                        .path("SecretString")
                        .asText())
                .hasSize(64);
    }

    @Test
    void holdsEachFunctionToItsRolesActionsResourcesAndConditions() {
        sandbox.ecs().cluster(name);
        Stack stack = deploy(Map.of("Clusters", name));
        Function<String, JsonNode> put = pk -> Json.object(
                "TableName",
                stack.ref("Table"),
                "Item",
                Json.object("pk", Json.object("S", pk), "sk", Json.object("S", "1")));
        Function<String, JsonNode> event = source ->
                Json.object("Entries", List.of(Json.object("Source", source, "DetailType", "t", "Detail", "{}")));

        List<Reply> granted = List.of(
                call(stack, "SweepFunction", "ecs:ListTasks", Json.object("cluster", name)),
                call(stack, "SweepFunction", "dynamodb:PutItem", put.apply("lock")),
                call(stack, "SweepFunction", "events:PutEvents", event.apply("leasewatch")));
        List<Reply> refused = List.of(
                call(stack, "SweepFunction", "ecs:ListTasks", Json.object("cluster", "other")),
                call(stack, "SweepFunction", "ecs:StopTask", Json.object("cluster", name, "task", "t")),
                call(stack, "SweepFunction", "dynamodb:PutItem", put.apply("receipt#x")),
                call(stack, "SweepFunction", "events:PutEvents", event.apply("other")),
                call(
                        stack,
                        "SweepFunction",
                        "sqs:SendMessage",
                        Json.object("QueueUrl", stack.ref("ReceiptQueue"), "MessageBody", "x")),
                call(stack, "AuditFunction", "dynamodb:PutItem", put.apply("lock")));

        assertThat(granted).allMatch(Reply::succeeded);
        assertThat(refused)
                .allMatch(reply -> reply.json().path("__type").asText().startsWith("AccessDenied"));
        assertThat(stack.violations()).hasSameSizeAs(refused);
        assertThat(stack.items()).hasSize(1);
        assertThat(stack.events()).hasSize(1);
        assertThat(stack.function("SweepFunction").rights().used())
                .extracting(Grant::action)
                .containsOnly("ecs:ListTasks", "dynamodb:PutItem", "events:PutEvents");
        assertThat(sandbox.stacks().unusedGrants())
                .doesNotContainAnyElementsOf(
                        stack.function("SweepFunction").rights().used())
                .anyMatch(grant ->
                        grant.role().equals("AuditRole") && grant.action().equals("ecs:ListTasks"));
    }

    @Test
    void readsThePartitionKeyOutOfAQuery() {
        Stack stack = deploy(Map.of("VaultAddress", "http://127.0.0.1:1"));
        Function<String, Reply> query = pk -> call(
                stack,
                "PulseFunction",
                "dynamodb:Query",
                Json.object(
                        "TableName",
                        stack.ref("Table"),
                        "KeyConditionExpression",
                        "sk = :s AND #k = :k",
                        "ExpressionAttributeNames",
                        Json.object("#k", "pk"),
                        "ExpressionAttributeValues",
                        Json.object(":s", Json.object("S", "watch"), ":k", Json.object("S", pk))));

        assertThat(query.apply("watch").succeeded()).isTrue();
        assertThat(query.apply("lock").body()).contains("AccessDeniedException");
    }

    private Stack deploy(Map<String, String> parameters) {
        return sandbox.stacks().deploy(name, parameters);
    }

    private Reply call(Stack stack, String function, String action, JsonNode input) {
        return sandbox.aws().call(stack.function(function).caller(), action, input);
    }
}
