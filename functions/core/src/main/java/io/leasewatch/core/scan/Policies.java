package io.leasewatch.core.scan;

import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.policy.Labels;
import io.leasewatch.core.policy.Policy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Caches parsed labels between sweeps. A task definition never changes, and a service's tags seldom do. */
final class Policies {
    private static final int MOST_KEPT = 10_000;

    private record Key(String definitionArn, Map<String, String> tags, List<String> ignoredSecrets) {}

    private final Map<Key, Policy> parsed = new ConcurrentHashMap<>();
    private final boolean withVaultLog;

    Policies(boolean withVaultLog) {
        this.withVaultLog = withVaultLog;
    }

    Policy of(TaskDefinition definition, Map<String, String> tags, List<String> ignoredSecrets) {
        if (parsed.size() > MOST_KEPT) {
            parsed.clear();
        }
        return parsed.computeIfAbsent(
                new Key(definition.arn(), tags, ignoredSecrets),
                unused -> Labels.parse(definition, tags, ignoredSecrets, withVaultLog));
    }
}
