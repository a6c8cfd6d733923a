package io.leasewatch.sandbox.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Gateway;
import io.leasewatch.sandbox.aws.Reply;
import io.leasewatch.sandbox.process.Processes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An SQS event source. It polls with the function's own credentials, as Lambda does, and deletes what the function
 * did not fail. The rest comes back when its visibility ends, until the queue's redrive policy moves it.
 */
public final class SqsTrigger {
    private static final Duration RECHECK = Duration.ofMillis(250);

    private final Processes processes;
    private final Gateway aws;
    private final LambdaFunction function;
    private final JsonNode mapping;
    private final String arn;
    private final String queue;
    private final String url;
    private final AtomicInteger generation = new AtomicInteger();
    private volatile @Nullable Duration visibility;

    /** From the resolved properties of an {@code AWS::Lambda::EventSourceMapping}. */
    public SqsTrigger(Processes processes, Gateway aws, LambdaFunction function, JsonNode mapping) {
        this.processes = processes;
        this.aws = aws;
        this.function = function;
        this.mapping = mapping;
        arn = mapping.path("EventSourceArn").asText();
        queue = arn.substring(arn.lastIndexOf(':') + 1);
        url = aws.queues().url(queue);
    }

    /** Brings a failed message back after this time, rather than after the queue's own visibility timeout. */
    public SqsTrigger retryAfter(Duration time) {
        visibility = time;
        return this;
    }

    /** Delivers messages as they fall due, one batch at a time. */
    public void start() {
        start(1);
    }

    /** The same with this many batches at once, up to the mapping's {@code MaximumConcurrency}. */
    public void start(int concurrency) {
        int mine = generation.incrementAndGet();
        call("sqs:GetQueueAttributes", Json.object("AttributeNames", List.of("All")));
        for (int i = 0;
                i
                        < Math.min(
                                concurrency,
                                mapping.at("/ScalingConfig/MaximumConcurrency").asInt(concurrency));
                i++) {
            processes.thread(
                    "trigger",
                    () -> poll(() ->
                            generation.get() == mine && !Thread.currentThread().isInterrupted()));
        }
    }

    /** Stops polling. A batch that has begun goes on. */
    public void stop() {
        generation.incrementAndGet();
    }

    /** Delivers batches until no message is visible, and gives their invocations. For use while it is stopped. */
    public List<Invocation> drain() {
        return Stream.generate(this::receive)
                .map(reply -> {
                    if (!reply.succeeded()) {
                        throw new IllegalStateException("Could not poll " + queue + ": " + reply.body());
                    }
                    return reply.json().path("Messages");
                })
                .takeWhile(messages -> !messages.isEmpty())
                .map(this::deliver)
                .toList();
    }

    private void poll(BooleanSupplier on) {
        Instant lastLook = Instant.now();
        boolean look = true;
        while (on.getAsBoolean()) {
            if (!look) {
                look = aws.queues().awaitMessage(queue, lastLook, RECHECK);
                continue;
            }
            lastLook = Instant.now();
            Reply reply = receive();
            JsonNode messages = reply.json().path("Messages");
            if (!reply.succeeded()) {
                Wait.pause(RECHECK);
            } else if (messages.isEmpty()) {
                look = false;
            } else {
                deliver(messages);
            }
        }
    }

    private Reply receive() {
        return call(
                "sqs:ReceiveMessage",
                Json.object(
                        "MaxNumberOfMessages",
                                Math.min(10, mapping.path("BatchSize").asInt(10)),
                        "AttributeNames", List.of("All"),
                        "MessageAttributeNames", List.of("All"),
                        "VisibilityTimeout",
                                Optional.ofNullable(visibility)
                                        .map(Duration::toSeconds)
                                        .orElse(null)));
    }

    private Invocation deliver(JsonNode messages) {
        Invocation invocation = function.invoke(Json.object(
                        "Records", messages.valueStream().map(this::toRecord).toList())
                .toString());
        List<String> ids = messages.valueStream()
                .map(message -> message.path("MessageId").asText())
                .toList();
        List<String> failed = failures(invocation, ids);
        List<ObjectNode> done = messages.valueStream()
                .filter(message -> !failed.contains(message.path("MessageId").asText()))
                .map(message ->
                        Json.object("Id", message.path("MessageId"), "ReceiptHandle", message.path("ReceiptHandle")))
                .toList();
        if (!done.isEmpty()) {
            call("sqs:DeleteMessageBatch", Json.object("Entries", done));
        }
        return invocation;
    }

    /** An error, a result that is not JSON, or one that names a stranger, fails the whole batch. */
    private List<String> failures(Invocation invocation, List<String> ids) {
        if (invocation.failed()) {
            return ids;
        }
        if (!Json.strings(mapping.path("FunctionResponseTypes")).contains("ReportBatchItemFailures")) {
            return List.of();
        }
        try {
            List<String> named = invocation
                    .json()
                    .path("batchItemFailures")
                    .valueStream()
                    .map(failure -> failure.path("itemIdentifier").asText())
                    .toList();
            return ids.containsAll(named) ? named : ids;
        } catch (IllegalArgumentException notJson) {
            return ids;
        }
    }

    private ObjectNode toRecord(JsonNode message) {
        ObjectNode attributes = Json.object();
        message.path("MessageAttributes")
                .forEachEntry((name, value) -> attributes.set(
                        name,
                        Json.object(
                                "stringValue",
                                value.get("StringValue"),
                                "binaryValue",
                                value.get("BinaryValue"),
                                "dataType",
                                value.get("DataType"))));
        return Json.object(
                "messageId", message.path("MessageId"),
                "receiptHandle", message.path("ReceiptHandle"),
                "body", message.path("Body"),
                "attributes", message.path("Attributes"),
                "messageAttributes", attributes,
                "md5OfBody", message.path("MD5OfBody"),
                "eventSource", "aws:sqs",
                "eventSourceARN", arn,
                "awsRegion", aws.place().region());
    }

    private Reply call(String name, ObjectNode input) {
        return aws.call(function.caller(), name, input.put("QueueUrl", url));
    }
}
