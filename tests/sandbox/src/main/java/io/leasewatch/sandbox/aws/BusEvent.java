package io.leasewatch.sandbox.aws;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** An event that EventBridge accepted. */
public record BusEvent(
        Instant at,
        Caller caller,
        String bus,
        String source,
        String detailType,
        List<String> resources,
        JsonNode detail) {
    static List<BusEvent> accepted(Request request, Reply reply) {
        List<BusEvent> events = new ArrayList<>();
        JsonNode results = reply.succeeded() ? reply.json().path("Entries") : Json.array();
        for (int i = 0; i < results.size(); i++) {
            JsonNode entry = request.input().path("Entries").path(i);
            if (results.get(i).hasNonNull("EventId")) {
                events.add(new BusEvent(
                        Instant.now(),
                        request.caller(),
                        entry.path("EventBusName").asText("default"),
                        entry.path("Source").asText(),
                        entry.path("DetailType").asText(),
                        Json.strings(entry.path("Resources")),
                        Json.parse(entry.path("Detail").asText())));
            }
        }
        return events;
    }
}
