package io.leasewatch.sandbox.lambda;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Json;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;

/**
 * How an invocation ended.
 *
 * @param payload the handler's result, or Lambda's error document
 * @param init how long a new instance took to start; zero on a warm one
 * @param duration from the event's delivery to the result
 */
public record Invocation(Instant at, boolean failed, String payload, Duration init, Duration duration) {
    private static final int PAYLOAD_LIMIT = 6 * 1024 * 1024;

    /** Whether a request or a result is over Lambda's 6 MB. */
    public static boolean isTooLarge(String payload) {
        return payload.getBytes(StandardCharsets.UTF_8).length > PAYLOAD_LIMIT;
    }

    /** The result as JSON. Throws if the invocation failed. */
    public JsonNode json() {
        if (failed) {
            throw new IllegalStateException("The function failed: " + payload);
        }
        return Json.parse(payload);
    }
}
