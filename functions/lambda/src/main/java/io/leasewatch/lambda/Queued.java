package io.leasewatch.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** One message of an SQS event. */
record Queued(JsonNode record) {
    static List<Queued> in(JsonNode event) {
        return event.path("Records").valueStream().map(Queued::new).toList();
    }

    /** The reply that has SQS keep these messages and delete the rest of the batch. */
    static Map<String, Object> keeping(List<String> ids) {
        return Map.of(
                "batchItemFailures",
                ids.stream().map(id -> Map.of("itemIdentifier", id)).toList());
    }

    String id() {
        return record.path("messageId").asText();
    }

    String body() {
        return record.path("body").asText();
    }

    String receiptHandle() {
        return record.path("receiptHandle").asText();
    }

    String sender() {
        return record.path("attributes").path("SenderId").asText();
    }

    Instant sentAt() {
        return Instant.ofEpochMilli(
                record.path("attributes").path("SentTimestamp").asLong());
    }

    int receives() {
        return record.path("attributes").path("ApproximateReceiveCount").asInt(1);
    }

    @Override
    public String toString() {
        return id();
    }
}
