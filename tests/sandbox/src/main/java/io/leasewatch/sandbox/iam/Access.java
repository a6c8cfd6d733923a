package io.leasewatch.sandbox.iam;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One right that a call needs, with the condition keys that AWS would supply for it. */
public record Access(String action, String resource, Map<String, List<String>> context) {
    /** A right with no condition keys, such as {@code of("ssm:GetCommandInvocation", "*")}. */
    public static Access of(String action, String resource) {
        return new Access(action, resource, Map.of());
    }

    /** The same right with one more condition key. */
    public Access with(String key, String value) {
        return with(key, List.of(value));
    }

    /** The same right with one more condition key, which has several values. */
    public Access with(String key, List<String> values) {
        Map<String, List<String>> more = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        more.putAll(context);
        more.put(key, List.copyOf(values));
        return new Access(action, resource, Collections.unmodifiableMap(more));
    }
}
