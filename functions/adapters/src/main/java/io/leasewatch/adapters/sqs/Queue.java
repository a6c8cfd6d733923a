package io.leasewatch.adapters.sqs;

import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.adapters.aws.Batches;
import io.leasewatch.core.Unavailable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** One of the stack's own queues. */
public final class Queue {
    private static final int MESSAGES_A_CALL = 10;

    public record Message(String body, Duration delay) {}

    public record Received(String body, String receiptHandle) {}

    private final Supplier<SqsClient> sqs;
    private final String url;

    public Queue(Supplier<SqsClient> sqs, String url) {
        this.sqs = sqs;
        this.url = url;
    }

    public void send(List<Message> messages) {
        for (List<Message> batch : Batches.of(messages, MESSAGES_A_CALL)) {
            List<SendMessageBatchRequestEntry> entries = IntStream.range(0, batch.size())
                    .mapToObj(i -> SendMessageBatchRequestEntry.builder()
                            .id("m" + i)
                            .messageBody(batch.get(i).body())
                            .delaySeconds((int) batch.get(i).delay().toSeconds())
                            .build())
                    .toList();
            var refused = AwsErrors.call(
                            "sqs:SendMessage",
                            () -> sqs.get()
                                    .sendMessageBatch(
                                            request -> request.queueUrl(url).entries(entries)))
                    .failed();
            if (!refused.isEmpty()) {
                throw new Unavailable(
                        "SQS refused a message with " + refused.get(0).code());
            }
        }
    }

    /** It waits a second, because a poll that does not wait asks only some of SQS's servers. */
    public Optional<Received> receive() {
        return AwsErrors.call(
                        "sqs:ReceiveMessage",
                        () -> sqs.get()
                                .receiveMessage(request -> request.queueUrl(url).waitTimeSeconds(1)))
                .messages()
                .stream()
                .map(message -> new Received(message.body(), message.receiptHandle()))
                .findFirst();
    }

    public void delete(Received message) {
        AwsErrors.call(
                "sqs:DeleteMessage",
                () -> sqs.get().deleteMessage(request -> request.queueUrl(url).receiptHandle(message.receiptHandle())));
    }

    /** Has a message that was received come back after this long, and not after the queue's own timeout. */
    public void bringBack(String receiptHandle, Duration after) {
        AwsErrors.call(
                "sqs:ChangeMessageVisibility",
                () -> sqs.get()
                        .changeMessageVisibility(request -> request.queueUrl(url)
                                .receiptHandle(receiptHandle)
                                .visibilityTimeout((int) after.toSeconds())));
    }
}
