package io.leasewatch.core.policy;

import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.TaskDefinition;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Task definitions, with labels written as {@code name=value}. */
final class Definitions {
    static final String FILE = "leasewatch.secret.db.file=/secrets/db.env";

    static final ContainerDefinition REPORTER = ContainerDefinition.of(
            "leasewatch", "hook:1", false, Map.of(), Set.of("LEASEWATCH_QUEUE_URL"), Map.of(), null);

    private Definitions() {}

    static Map<String, String> pairs(String... pairs) {
        return Stream.of(pairs).map(pair -> pair.split("=", 2)).collect(Collectors.toMap(p -> p[0], p -> p[1]));
    }

    static ContainerDefinition container(String name, Map<String, String> injected, String... labels) {
        return ContainerDefinition.of(name, name + ":1", true, pairs(labels), Set.of(), injected, null);
    }

    static ContainerDefinition app(String... labels) {
        return container("app", Map.of(), labels);
    }

    static Policy policy(Map<String, String> tags, ContainerDefinition... containers) {
        return Labels.parse(new TaskDefinition("app:1", null, false, List.of(containers), Set.of()), tags);
    }

    static Policy policy(String... labels) {
        return policy(Map.of(), app(labels));
    }
}
