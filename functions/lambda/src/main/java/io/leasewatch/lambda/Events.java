package io.leasewatch.lambda;

import com.amazonaws.services.lambda.runtime.events.SQSBatchResponse;
import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import com.amazonaws.services.lambda.runtime.events.SQSEvent.SQSMessage;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads Lambda's events, and builds the reply to a batch from SQS. */
final class Events {
    private interface BatchFields {
        @JsonProperty("Records")
        void setRecords(List<SQSMessage> records);
    }

    /** A sender chooses a message's own attributes. They are not read, so they can't make a whole batch fail. */
    @JsonIgnoreProperties("messageAttributes")
    private interface MessageFields {}

    private static final ObjectMapper MAPPER = Json.MAPPER
            .copy()
            .enable(DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
            .addMixIn(SQSEvent.class, BatchFields.class)
            .addMixIn(SQSMessage.class, MessageFields.class);

    private Events() {}

    /** Jackson's reason for a failure is dropped, because it quotes the event. */
    static <E> E read(InputStream input, Class<E> type) throws IOException {
        try {
            E event = MAPPER.readValue(input, type);
            if (event != null) {
                return event;
            }
        } catch (JsonProcessingException e) {
            // Reported below.
        }
        throw new UserError("the event is not a JSON object that this function can read; to run it by hand, send {}");
    }

    /** The schedule's event, and the {@code {}} of a run by hand, have no records. */
    static boolean fromQueue(SQSEvent event) {
        return event.getRecords() != null;
    }

    static List<SQSMessage> messages(SQSEvent event) {
        return Objects.requireNonNullElse(event.getRecords(), List.of());
    }

    static String id(SQSMessage message) {
        return Objects.requireNonNullElse(message.getMessageId(), "");
    }

    static String body(SQSMessage message) {
        return Objects.requireNonNullElse(message.getBody(), "");
    }

    static String sender(SQSMessage message) {
        return attributes(message).getOrDefault("SenderId", "");
    }

    static Instant sentAt(SQSMessage message) {
        return Instant.ofEpochMilli(Long.parseLong(attributes(message).getOrDefault("SentTimestamp", "0")));
    }

    static int receives(SQSMessage message) {
        return Integer.parseInt(attributes(message).getOrDefault("ApproximateReceiveCount", "1"));
    }

    /** The reply that has SQS keep these messages and delete the rest of the batch. */
    static SQSBatchResponse keeping(List<String> ids) {
        return new SQSBatchResponse(
                ids.stream().map(SQSBatchResponse.BatchItemFailure::new).toList());
    }

    private static Map<String, String> attributes(SQSMessage message) {
        return Objects.requireNonNullElse(message.getAttributes(), Map.of());
    }
}
