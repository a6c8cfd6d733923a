package io.leasewatch.adapters.dynamodb;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.core.finding.Reason;
import java.io.IOException;
import java.util.Map;

/**
 * Stores a reason that the first release does not know, and would take for damage after a rollback. It is written as
 * the nearest one that the release does know, and a field that the release ignores says where the real one belongs.
 */
final class NewerReasons extends JsonSerializer<Reason> {
    /** By JSON pointer, the reason that belongs there. */
    private static final String FIELD = "newerReasons";

    private static final Map<Reason, Reason> STORED_AS = Map.of(Reason.REPLACE_REQUESTED, Reason.SOURCE_CHANGED);

    /** @param mapper one that has this serializer */
    static String write(ObjectMapper mapper, Object content) throws JsonProcessingException {
        ObjectNode places = mapper.createObjectNode();
        String text = mapper.writer().withAttribute(FIELD, places).writeValueAsString(content);
        return places.isEmpty()
                ? text
                : ((ObjectNode) mapper.readTree(text)).set(FIELD, places).toString();
    }

    /** The text with the real reasons put back. */
    static String restored(ObjectMapper mapper, String text) throws JsonProcessingException {
        if (!text.contains('"' + FIELD + '"')) {
            return text;
        }
        JsonNode tree = mapper.readTree(text);
        for (Map.Entry<String, JsonNode> place : tree.path(FIELD).properties()) {
            if (place.getKey().startsWith("/") && tree.at(place.getKey()).isTextual()) {
                JsonPointer pointer = JsonPointer.compile(place.getKey());
                JsonNode parent = tree.at(pointer.head());
                if (parent instanceof ArrayNode list) {
                    list.set(pointer.last().getMatchingIndex(), place.getValue());
                } else {
                    ((ObjectNode) parent).set(pointer.last().getMatchingProperty(), place.getValue());
                }
            }
        }
        return tree.toString();
    }

    @Override
    public void serialize(Reason reason, JsonGenerator json, SerializerProvider provider) throws IOException {
        json.writeString(STORED_AS.getOrDefault(reason, reason).name());
        if (STORED_AS.containsKey(reason)) {
            ((ObjectNode) provider.getAttribute(FIELD))
                    .put(json.getOutputContext().pathAsPointer().toString(), reason.name());
        }
    }
}
