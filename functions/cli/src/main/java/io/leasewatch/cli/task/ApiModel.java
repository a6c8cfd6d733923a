package io.leasewatch.cli.task;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import software.amazon.awssdk.core.SdkField;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.core.protocol.MarshallingType;
import software.amazon.awssdk.core.traits.ListTrait;
import software.amazon.awssdk.core.traits.MapTrait;
import software.amazon.awssdk.services.ecs.model.RegisterTaskDefinitionRequest;

/**
 * Brings JSON to the shape that RegisterTaskDefinition takes, by the SDK's own model. The console saves nulls, and
 * Terraform lets keys have any case and numbers be strings; the API allows none of these.
 */
final class ApiModel {
    private final List<Remark> remarks = new ArrayList<>();

    private final Unresolved unresolved;

    ApiModel(Unresolved unresolved) {
        this.unresolved = unresolved;
    }

    ObjectNode conform(JsonNode definition) {
        return structure(definition, RegisterTaskDefinitionRequest.builder(), "");
    }

    /** The fields that the model does not know. They are kept, as they may be newer than it is. */
    List<Remark> remarks() {
        return remarks;
    }

    private ObjectNode structure(JsonNode json, SdkPojo shape, String place) {
        expect(json.isObject(), place, "an object");
        Map<String, SdkField<?>> fields = new LinkedHashMap<>();
        shape.sdkFields().forEach(field -> fields.put(field.locationName().toLowerCase(Locale.ROOT), field));
        ObjectNode result = JsonNodeFactory.instance.objectNode();
        json.forEachEntry((key, value) -> {
            if (value.isNull()) {
                return;
            }
            String typed = key.strip().toLowerCase(Locale.ROOT);
            String prefix = place.isEmpty() ? "" : place + ".";
            SdkField<?> field = fields.get(typed);
            if (field == null) {
                SdkField<?> nearest = Objects.requireNonNull(fields.get(Words.nearest(typed, fields.keySet())));
                remarks.add(Remark.warning(
                        "%s is not a field that ECS knows; did you mean %s?",
                        Words.quote(prefix + key), nearest.locationName()));
                result.set(key, value);
                return;
            }
            String name = field.locationName();
            expect(!result.has(name), prefix + name, "given once, not in two spellings");
            if (!drops(value, field, prefix + name)) {
                result.set(name, value(value, field, prefix + name));
            }
        });
        return result;
    }

    private JsonNode value(JsonNode json, SdkField<?> field, String place) {
        MarshallingType<?> type = field.marshallingType();
        if (type.equals(MarshallingType.SDK_POJO)) {
            return structure(json, field.constructor().get(), place);
        }
        if (type.equals(MarshallingType.LIST)) {
            ArrayNode list = JsonNodeFactory.instance.arrayNode();
            if (isReference(json)) {
                return list.add(json);
            }
            expect(json.isArray(), place, "a list");
            for (int i = 0; i < json.size(); i++) {
                if (!drops(json.get(i), member(field), place + "[" + i + "]")) {
                    list.add(value(json.get(i), member(field), place + "[" + i + "]"));
                }
            }
            return list;
        }
        if (type.equals(MarshallingType.MAP)) {
            expect(json.isObject(), place, "an object");
            SdkField<?> member = field.getTrait(MapTrait.class).valueFieldInfo();
            ObjectNode map = JsonNodeFactory.instance.objectNode();
            json.forEachEntry((key, item) -> map.set(key, value(item, member, place + "." + Words.quote(key))));
            return map;
        }
        return scalar(json, type, place);
    }

    /** A reference can stand for text, or for a list of words. In place of anything else it is noted and left out. */
    private boolean drops(JsonNode json, SdkField<?> field, String place) {
        SdkField<?> single = field.marshallingType().equals(MarshallingType.LIST) ? member(field) : field;
        return isReference(json)
                && !single.marshallingType().equals(MarshallingType.STRING)
                && unresolved.dropped().add(place);
    }

    private boolean isReference(JsonNode json) {
        return unresolved.expected() && Unresolved.in(json.asText());
    }

    private static SdkField<?> member(SdkField<?> list) {
        return list.getTrait(ListTrait.class).memberFieldInfo();
    }

    private static JsonNode scalar(JsonNode json, MarshallingType<?> type, String place) {
        String text = json.asText().strip();
        if (type.equals(MarshallingType.BOOLEAN)) {
            expect(text.matches("(?i)true|false"), place, "true or false");
            return BooleanNode.valueOf(Boolean.parseBoolean(text));
        }
        if (type.equals(MarshallingType.INTEGER) && !json.isInt()) {
            expect(text.matches("-?\\d{1,9}(\\.0+)?"), place, "a whole number");
            return IntNode.valueOf((int) Double.parseDouble(text));
        }
        if (type.equals(MarshallingType.STRING)) {
            // 1.10 would come back as 1.1.
            expect(json.isTextual() || json.isIntegralNumber() || json.isBoolean(), place, "a string, in quotes");
            return TextNode.valueOf(json.asText());
        }
        return json;
    }

    private static void expect(boolean holds, String place, String shape) {
        if (!holds) {
            throw new UserError(place + " must be " + shape);
        }
    }
}
