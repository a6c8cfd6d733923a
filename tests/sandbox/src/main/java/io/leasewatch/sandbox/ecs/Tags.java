package io.leasewatch.sandbox.ecs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.aws.AwsError;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A resource's tags, under ECS's rules. */
final class Tags {
    private static final Pattern ALLOWED = Pattern.compile("[\\p{L}\\p{Z}\\p{N}_.:/=+\\-@]*");

    private final Map<String, String> tags = new LinkedHashMap<>();

    static void validate(String key, String value) {
        if (key.isEmpty()
                || key.length() > 128
                || value.length() > 256
                || !ALLOWED.matcher(key + value).matches()) {
            throw new AwsError(
                    "InvalidParameterException",
                    "The tag " + key + " is too long, or has a character other"
                            + " than letters, numbers, spaces and _ . : / = + - @");
        }
    }

    void put(String key, String value) {
        validate(key, value);
        if (tags.size() == 50 && !tags.containsKey(key)) {
            throw new AwsError("InvalidParameterException", "A resource can have at most 50 tags.");
        }
        tags.put(key, value);
    }

    void remove(String key) {
        tags.remove(key);
    }

    List<ObjectNode> toJson() {
        return tags.entrySet().stream()
                .map(tag -> Json.object("key", tag.getKey(), "value", tag.getValue()))
                .toList();
    }
}
