package io.leasewatch.e2e.restart;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.e2e.Watchdog;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.app.AppTask;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.aws.Fault;
import io.leasewatch.sandbox.ecs.Service;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.ecs.TaskDefinition;
import io.leasewatch.sandbox.lambda.Invocation;
import io.leasewatch.sandbox.lambda.SqsTrigger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What the receipt queue may bring, and what must not come of it. Bare tasks send receipts that the test writes. */
class ReceiptsTest {
    private static final Sandbox sandbox = Sandbox.shared();
    private static final String OLD = "a".repeat(64);
    private static final String NEW = "b".repeat(64);
    private static Watchdog watchdog;

    @BeforeAll
    static void deploy() {
        watchdog = Watchdog.deploy(sandbox, "receipts", Watchdog.ENFORCE);
        watchdog.stack().trigger("ReceiptQueue").stop();
    }

    @AfterAll
    static void remove() {
        watchdog.close();
    }

    @AfterEach
    void endTasks() {
        watchdog.cluster().clear();
    }

    @Test
    void aBadReceiptChangesOnlyItsOwnTaskAndBlocksNoBatch() {
        List<Task> tasks = bare("mixed", 5).tasks();
        Task good = tasks.get(0);
        Task malformed = tasks.get(1);
        Task oversized = tasks.get(2);
        Task wrongRole = tasks.get(3);
        Task newer = tasks.get(4);

        send(malformed.caller(), "{\"v\": 1, \"seq\": ");
        send(oversized.caller(), receipt(1, OLD, OLD) + " ".repeat(200_000));
        send(sandbox.aws().identities().assume("another-role", wrongRole.id()), receipt(1, OLD, OLD));
        send(sandbox.aws().identities().assume("another-role", good.id()), receipt(9, NEW, OLD));
        send(Caller.user("operator"), receipt(9, NEW, OLD));
        send(newer.caller(), receipt(1, OLD, OLD).replace("\"v\":1", "\"v\":2"));
        send(good.caller(), receipt(1, OLD, OLD));
        List<Invocation> batches = watchdog.stack().trigger("ReceiptQueue").drain();

        assertThat(batches)
                .isNotEmpty()
                .allSatisfy(batch ->
                        assertThat(batch.json().required("batchItemFailures")).isEmpty());
        assertThat(watchdog.audit(good).path("verdict").asText()).isEqualTo("fresh");
        assertUnknown(malformed, "bad-config", "is not a JSON object");
        assertUnknown(oversized, "bad-config", "larger than 128 KiB");
        assertUnknown(newer, "bad-config", "upgrade the stack");
        assertUnknown(wrongRole, "no-evidence", "one from another role was not trusted");
        assertThat(watchdog.sweep().required("actions").asInt()).isZero();
    }

    @Test
    void aStaleTaskStaysStaleWhenItsReceiptsComeTwiceAndOutOfOrder() {
        Task task = bare("reordered", 1).tasks().get(0);

        for (String body :
                List.of(receipt(2, NEW, OLD), receipt(1, OLD, OLD), receipt(2, NEW, OLD), receipt(1, OLD, OLD))) {
            send(task.caller(), body);
            watchdog.stack().trigger("ReceiptQueue").drain();
        }

        assertThat(watchdog.audit(task).at("/findings/0/reason").asText()).isEqualTo("render-drift");
    }

    @Test
    void aGoodReceiptClearsTheProblemOfABadOne() {
        Task task = bare("recovers", 1).tasks().get(0);
        send(task.caller(), "not a receipt");
        watchdog.stack().trigger("ReceiptQueue").drain();
        assertUnknown(task, "bad-config", "is not a JSON object");

        send(task.caller(), receipt(1, OLD, OLD));
        watchdog.stack().trigger("ReceiptQueue").drain();

        assertThat(watchdog.audit(task).path("verdict").asText()).isEqualTo("fresh");
    }

    @Test
    void aReceiptThatCannotBeStoredIsKeptForAnotherTry() {
        List<Task> tasks = bare("unstored", 2).tasks();
        tasks.forEach(task -> send(task.caller(), receipt(1, OLD, OLD)));
        SqsTrigger trigger = watchdog.stack().trigger("ReceiptQueue").retryAfter(Duration.ofSeconds(1));

        try (Fault fault = sandbox.aws()
                .on("dynamodb:UpdateItem")
                .where(request ->
                        request.input().toString().contains(tasks.get(0).id()))
                .times(4)
                .fail(500, "InternalServerError")) {
            Wait.until(
                    "the failure",
                    () -> trigger.drain().stream()
                            .anyMatch(batch ->
                                    !batch.json().required("batchItemFailures").isEmpty()));
            assertThat(fault.hits()).isPositive();
        }

        assertThat(watchdog.audit(tasks.get(1)).path("verdict").asText()).isEqualTo("fresh");
        Wait.until(
                "the second try",
                () -> !trigger.drain().isEmpty()
                        || watchdog.audit(tasks.get(0)).path("verdict").asText().equals("fresh"));
        assertThat(watchdog.audit(tasks.get(0)).path("verdict").asText()).isEqualTo("fresh");
    }

    @Test
    void aRealReporterThatRestartsDoesNotMakeAStaleTaskFresh() {
        String credentials = sandbox.databaseRole("receipts-reporter", ofHours(8), ofHours(24));
        Service api = watchdog.cluster()
                .service(
                        "api",
                        watchdog.databaseTask("api", credentials).unwrapped().register())
                .start();
        Task task = api.tasks().get(0);
        awaitStored(task, "fresh");
        assertThat(watchdog.sweep().required("actions").asInt())
                .as("an empty table over a healthy fleet")
                .isZero();
        task.container(AppTask.AGENT).restart();
        awaitStored(task, "stale");
        long sequence = sequenceOf(task);

        task.container(AppTask.REPORTER).restart();

        Wait.until(
                "a receipt from the new reporter",
                () -> !watchdog.stack().trigger("ReceiptQueue").drain().isEmpty() && sequenceOf(task) > sequence);
        assertThat(watchdog.audit(task).at("/findings/0/reason").asText()).isEqualTo("render-drift");
        assertThat(api.allTasks()).containsExactly(task);
    }

    @Test
    void anItemOfANewerFormatIsReportedAndNeverWrittenOver() {
        Task task = bare("future", 1).tasks().get(0);
        Task other = bare("future-receipt", 1).tasks().get(0);
        List<JsonNode> newer = List.of(
                putNewerItem("service", "receipts/future"),
                putNewerItem("receipt#" + other.id(), sandbox.aws().identities().roleId("receipts-app")));
        List.of(task, other).forEach(each -> send(each.caller(), receipt(1, NEW, OLD)));
        watchdog.stack().trigger("ReceiptQueue").drain();

        assertThat(watchdog.sweep().required("actions").asInt()).isZero();

        assertThat(watchdog.audit().at("/gaps/0/detail").asText()).contains("future", "format 3", "upgrade");
        assertUnknown(other, "source-unreachable", "format 3");
        assertThat(watchdog.stack().items()).containsAll(newer);
    }

    @Test
    void aDamagedEventIsNamedAndHidesNoOtherFromTheHistory() {
        Instant now = Instant.now();
        watchdog.cli("expedite", "receipts/absent", "--force", "--for", "1s", "--reason", "a drill")
                .run()
                .orThrow();
        JsonNode item = Json.object(
                "pk",
                Json.object("S", "history#" + now.toString().substring(0, 7)),
                "sk",
                Json.object("S", now + "#cut"),
                "doc",
                Json.object("S", "{\"type\":\"FIND"),
                "expiresAt",
                Json.object("N", "9999999999"));
        sandbox.aws()
                .admin(
                        "dynamodb:PutItem",
                        Json.object("TableName", watchdog.stack().output("TableName"), "Item", item));

        var history = watchdog.cli("history").run();

        assertThat(history.orThrow()).contains("a drill");
        assertThat(history.stderr()).contains("#cut", "is damaged");
    }

    private static JsonNode putNewerItem(String pk, String sk) {
        JsonNode item = Json.object("pk", Json.object("S", pk), "sk", Json.object("S", sk), "v", Json.object("N", "3"));
        sandbox.aws()
                .admin(
                        "dynamodb:PutItem",
                        Json.object("TableName", watchdog.stack().output("TableName"), "Item", item));
        return item;
    }

    private static void awaitStored(Task task, String verdict) {
        Wait.until(
                "a receipt that is " + verdict,
                () -> !watchdog.stack().trigger("ReceiptQueue").drain().isEmpty()
                        && watchdog.audit(task).path("verdict").asText().equals(verdict));
    }

    private static long sequenceOf(Task task) {
        return watchdog.stack().items().stream()
                .filter(item -> item.at("/pk/S").asText().equals("receipt#" + task.id()))
                .findFirst()
                .orElseThrow()
                .requiredAt("/seq/N")
                .asLong();
    }

    private static void assertUnknown(Task task, String reason, String why) {
        JsonNode entry = watchdog.audit(task);
        assertThat(entry.path("verdict").asText()).isEqualTo("unknown");
        assertThat(entry.at("/findings/0/reason").asText()).isEqualTo(reason);
        assertThat(entry.at("/findings/0/detail").asText()).contains(why);
    }

    private static Service bare(String name, int count) {
        TaskDefinition definition = sandbox.ecs().register("""
                {"family": "receipts-%s", "taskRoleArn": "arn:aws:iam::123456789012:role/receipts-app",
                 "containerDefinitions": [{"name": "app", "image": "app:1.0.0", "memory": 64,
                   "dockerLabels": {"leasewatch.secret.app.file": "/secrets/app.env"}}]}""".formatted(name));
        return watchdog.cluster().service(name, definition).count(count).bare().start();
    }

    private static String receipt(int sequence, String rendered, String loaded) {
        return """
                {"v":1,"seq":%d,"heartbeat":3600,"files":[{"path":"/secrets/app.env",
                "rendered":{"digest":"%s","at":1767225600,"sources":[]},
                "loads":[{"by":"app","digest":"%s","at":1767225600,"sources":[]}]}]}""".formatted(sequence, rendered, loaded);
    }

    private static void send(Caller sender, String body) {
        sandbox.aws()
                .call(
                        sender,
                        "sqs:SendMessage",
                        Json.object("QueueUrl", watchdog.stack().output("ReceiptQueueUrl"), "MessageBody", body))
                .json();
    }
}
