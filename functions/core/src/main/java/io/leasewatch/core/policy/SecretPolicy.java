package io.leasewatch.core.policy;

import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.source.VaultPath;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One watched secret of one container.
 *
 * @param env whether the process holds it in its environment, where no signal can reach
 * @param valueFrom present if ECS injects it; Vault paths then name the original that is synced there
 * @param driftOnly whether {@code sources=none} says that the file has no Vault source
 */
public record SecretPolicy(
        String container,
        String name,
        List<VaultPath> paths,
        @Nullable String file,
        boolean env,
        @Nullable String valueFrom,
        Options options,
        boolean driftOnly) {
    /** Stands for the credentials of a task that no secret names. */
    public static final SecretPolicy UNWATCHED = new ContainerLabels(
                    ContainerDefinition.of("", "", false, Map.of(), Set.of(), Map.of(), null),
                    Map.of(),
                    new HashSet<>())
            .anyFile();
}
