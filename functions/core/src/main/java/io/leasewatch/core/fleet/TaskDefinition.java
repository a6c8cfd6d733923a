package io.leasewatch.core.fleet;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a task definition that matter here. It holds no environment value.
 *
 * @param sharesPids whether its containers share a process namespace, so that the app is not process 1
 * @param unpinned the containers with {@code versionConsistency: disabled}, for which each new task pulls the tag
 */
public record TaskDefinition(
        String arn,
        @Nullable String roleArn,
        boolean sharesPids,
        List<ContainerDefinition> containers,
        Set<String> unpinned) {

    /** How long a failing task takes to be marked unhealthy. Empty if nothing checks its health. */
    public Optional<Duration> healthWindow() {
        return containers.stream()
                .filter(ContainerDefinition::essential)
                .map(ContainerDefinition::healthWindow)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder());
    }

    /** Whether it shows a Vault Agent or another client of Vault. */
    public boolean mentionsVault() {
        return containers.stream().anyMatch(ContainerDefinition::mentionsVault);
    }

    /** Whether Vault Agent or consul-template renders files in the task, as a sidecar or in the app's own container. */
    public boolean hasAgent() {
        return containers.stream()
                .map(ContainerDefinition::kind)
                .anyMatch(kind -> kind.role() == ContainerKind.Role.AGENT
                        || kind.vaultUse() == ContainerKind.VaultUse.AGENT_IN_APP);
    }

    public boolean hasReporter() {
        return containers.stream().anyMatch(ContainerDefinition::reporter);
    }

    /** The first essential container that is not known to be something else, or the nearest that there is. */
    public ContainerDefinition app() {
        return Collections.min(
                containers,
                Comparator.comparing((ContainerDefinition c) -> c.reporter() || c.agent())
                        .thenComparing(c -> !c.essential())
                        .thenComparing(c -> c.kind().role() != ContainerKind.Role.APP));
    }
}
