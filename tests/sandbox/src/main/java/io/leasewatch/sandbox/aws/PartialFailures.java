package io.leasewatch.sandbox.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Json;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Failures that AWS reports inside a successful reply. */
final class PartialFailures {
    private PartialFailures() {}

    static Reply unprocessedKeys(Request request, Handler next, Predicate<JsonNode> held) {
        ObjectNode served = Json.object();
        ObjectNode unprocessed = Json.object();
        for (var table : request.input().path("RequestItems").properties()) {
            for (JsonNode key : table.getValue().path("Keys")) {
                ObjectNode side = held.test(key) ? unprocessed : served;
                if (!side.has(table.getKey())) {
                    side.set(
                            table.getKey(),
                            table.getValue().<ObjectNode>deepCopy().without("Keys"));
                }
                side.withObjectProperty(table.getKey())
                        .withArrayProperty("Keys")
                        .add(key);
            }
        }
        Reply reply = served.isEmpty()
                ? Reply.ok(Json.object("Responses", Json.object()))
                : next.handle(request.withInput(Json.object("RequestItems", served)));
        return edit(reply, output -> output.set("UnprocessedKeys", unprocessed));
    }

    static Reply failedEntries(Request request, Handler next, String code, Predicate<JsonNode> refused) {
        List<JsonNode> entries = request.input().path("Entries").valueStream().toList();
        List<Boolean> refusals = entries.stream().map(refused::test).toList();
        List<JsonNode> passed = IntStream.range(0, entries.size())
                .filter(i -> !refusals.get(i))
                .mapToObj(entries::get)
                .toList();
        Reply reply = passed.isEmpty()
                ? Reply.ok(Json.object())
                : next.handle(request.withInput(Json.object("Entries", passed)));
        return edit(reply, output -> {
            ArrayNode results = output.withArrayProperty("Entries");
            for (int i = 0; i < entries.size(); i++) {
                if (refusals.get(i)) {
                    results.insert(i, Json.object("ErrorCode", code, "ErrorMessage", "Injected by the sandbox"));
                }
            }
            output.put("FailedEntryCount", results.findValues("ErrorCode").size());
        });
    }

    static Reply missingTask(Request request, Handler next, String arn) {
        return edit(next.handle(request), output -> {
            output.withArrayProperty("tasks")
                    .removeIf(task -> task.path("taskArn").asText().equals(arn));
            output.withArrayProperty("failures").add(Json.object("arn", arn, "reason", "MISSING"));
        });
    }

    private static Reply edit(Reply reply, Consumer<ObjectNode> change) {
        if (!reply.succeeded()) {
            return reply;
        }
        ObjectNode output = (ObjectNode) reply.json();
        change.accept(output);
        return reply.withBody(output.toString());
    }
}
