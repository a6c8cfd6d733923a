package io.leasewatch.sandbox.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.iam.Grant;
import io.leasewatch.sandbox.stack.Stack;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LambdaFunctionTest {
    private final Sandbox sandbox = Sandbox.shared();
    private final Stack stack = sandbox.stacks().deploy("fn-" + UUID.randomUUID(), Map.of());
    private final LambdaFunction function = stack.function("ReceiveFunction")
            .code(Checkout.file("tests/sandbox/target/test-classes"), Puppet.class.getName());

    @AfterEach
    void stopFunctions() {
        assertThat(stack.violations()).isEmpty();
        stack.close();
    }

    @Test
    void staysWarmThroughAnErrorAndStartsColdAfterATimeout() {
        JsonNode first = function.invoke("{}").json();
        assertThat(first.path("table").asText()).isEqualTo(stack.output("TableName"));

        assertThat(function.invoke("\"throw\"").payload())
                .as(function::logs)
                .contains("IllegalStateException", "asked to");
        assertThat(function.invoke("{}").json()).isEqualTo(first);

        assertThat(function.timeout(Duration.ofSeconds(1)).invoke("\"hang\"").payload())
                .contains("Task timed out");
        assertThat(function.processes()).isEmpty();
        assertThat(function.timeout(Duration.ofMinutes(1)).invoke("{}").json()).isNotEqualTo(first);
    }

    @Test
    void runsInvocationsAtOnceAndFailsThoseThatAreKilled() {
        var hung = CompletableFuture.supplyAsync(() -> function.invoke("\"hang\""));
        Wait.until("the first to hang", () -> function.logs().contains("hang"));

        assertThat(function.invoke("{}").failed()).isFalse();
        assertThat(function.processes()).hasSize(2);

        function.kill();
        assertThat(hung.join().payload()).contains("Runtime.ExitError");
    }

    @Test
    void namesAHandlerThatIsNotInTheCode() {
        function.code(Checkout.file("tests/sandbox/target/test-classes"), "no.such.Handler");

        assertThat(function.invoke("{}").payload()).contains("ClassNotFoundException", "no.such.Handler");
    }

    @Test
    void refusesAResultOverSixMegabytesThroughTheCli() {
        Path out = sandbox.processes().directory("invoke").resolve("out.json");

        String printed = sandbox.awsCli(
                        "lambda",
                        "invoke",
                        "--function-name",
                        function.name(),
                        "--cli-binary-format",
                        "raw-in-base64-out",
                        "--payload",
                        "\"huge\"",
                        out.toString())
                .run()
                .orThrow();

        assertThat(printed).contains("Unhandled");
        assertThat(out).content().contains("Function.ResponseSizeTooLarge");
    }

    @Test
    void deliversDelayedMessagesWithTheirSenderAndRedrivesTheOneThatKeepsFailing() {
        Caller task = sandbox.aws().identities().assume("sender", "task-1");
        String queue = stack.ref("ReceiptQueue");
        stack.trigger("ReceiptQueue").retryAfter(Duration.ZERO).start();

        sandbox.aws().call(task, "sqs:SendMessage", Json.object("QueueUrl", queue, "MessageBody", "poison"));
        JsonNode late = sandbox.aws()
                .admin("sqs:SendMessage", Json.object("QueueUrl", queue, "MessageBody", "late", "DelaySeconds", 1))
                .json();
        Wait.until(
                function::logs,
                () -> function.logs().contains(late.path("MessageId").asText()) && waiting("ReceiptDeadLetters") == 1);

        List<JsonNode> records = function.logs()
                .lines()
                .filter(line -> line.startsWith("{\"Records"))
                .flatMap(line -> Json.parse(line).path("Records").valueStream())
                .toList();
        assertThat(records)
                .filteredOn(record -> record.path("body").asText().equals("late"))
                .hasSize(1);
        assertThat(records)
                .filteredOn(record -> record.path("body").asText().equals("poison"))
                .hasSize(20)
                .allMatch(record -> record.at("/attributes/SenderId").asText().equals(task.userId()))
                .allMatch(record -> record.path("eventSourceARN").asText().equals(stack.output("ReceiptQueueArn")))
                .last()
                .matches(record -> record.at("/attributes/ApproximateReceiveCount")
                        .asText()
                        .equals("20"));
        assertThat(function.rights().used())
                .extracting(Grant::action)
                .containsOnly(
                        "sqs:GetQueueAttributes",
                        "sqs:ReceiveMessage",
                        "sqs:DeleteMessage",
                        "logs:CreateLogStream",
                        "logs:PutLogEvents");
    }

    @Test
    void missesNoMessageAfterItsTriggerIsSwitchedOffAndOn() {
        SqsTrigger trigger = stack.trigger("ReceiptQueue");
        for (int i = 0; i < 5; i++) {
            String body = "message-" + i;
            trigger.stop();
            trigger.start();
            sandbox.aws()
                    .admin("sqs:SendMessage", Json.object("QueueUrl", stack.ref("ReceiptQueue"), "MessageBody", body));

            Wait.until(body, () -> function.logs().contains(body));
        }

        assertThat(function.logs().lines()).hasSize(5);
    }

    @Test
    void startsColdAfterRunningOutOfHeap() {
        assertThat(function.heap(8).invoke("\"huge\"").payload()).contains("OutOfMemoryError");
        assertThat(function.heap(64).invoke("{}").failed()).isFalse();
    }

    @Test
    void firesTheScheduleAgainAndAgain() {
        LambdaFunction sweep = stack.function("SweepFunction")
                .code(Checkout.file("tests/sandbox/target/test-classes"), Puppet.class.getName());

        stack.schedule("SweepFunction").start(Duration.ofMillis(100));

        Wait.until("three runs", () -> sweep.invocations().size() >= 3);
        assertThat(sweep.logs()).contains("\"detail-type\":\"Scheduled Event\"");
    }

    private int waiting(String queue) {
        return sandbox.aws()
                .admin(
                        "sqs:GetQueueAttributes",
                        Json.object("QueueUrl", stack.ref(queue), "AttributeNames", List.of("All")))
                .json()
                .at("/Attributes/ApproximateNumberOfMessages")
                .asInt();
    }
}
