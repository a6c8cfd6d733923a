package io.leasewatch.adapters.vaultlog;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.vaultlog.LogReducer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.zip.GZIPInputStream;

/** What a CloudWatch Logs subscription sends to a function: JSON, in gzip, in base64. */
public final class SubscriptionBatch {
    private SubscriptionBatch() {}

    /** Adds the batch's lines, and returns the subscription's name. A control message, with which CloudWatch tests a destination, has none. */
    public static String read(String data, LogReducer reducer) {
        JsonNode batch;
        try (var input =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(data)))) {
            batch = Json.MAPPER.readTree(input);
        } catch (IOException | IllegalArgumentException e) {
            // The library's reason is dropped, because it can quote the log.
            throw new UserError("the event is not a batch from a CloudWatch Logs subscription");
        }
        if (batch.path("messageType").asText().equals("DATA_MESSAGE")) {
            batch.path("logEvents")
                    .forEach(event -> reducer.add(event.path("message").asText()));
        }
        return batch.at("/subscriptionFilters/0").asText();
    }
}
