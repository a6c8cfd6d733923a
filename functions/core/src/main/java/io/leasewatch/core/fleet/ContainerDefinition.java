package io.leasewatch.core.fleet;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One container of a task definition.
 *
 * @param variables the names of its environment variables
 * @param injected its own {@code secrets}: each variable's name, and its {@code valueFrom}; and likewise its log
 *     driver's {@code secretOptions}
 * @param healthWindow its health check's interval times its retries
 */
public record ContainerDefinition(
        String name,
        String image,
        boolean essential,
        Map<String, String> labels,
        Set<String> variables,
        Map<String, String> injected,
        @Nullable Duration healthWindow,
        ContainerKind kind,
        Links links) {
    /**
     * How it is tied to the task's other containers.
     *
     * @param volumes the names of those that it mounts, itself or through another container
     * @param waitsFor the containers that must have ended before it starts
     */
    public record Links(Set<String> volumes, Set<String> waitsFor) {
        public static final Links NONE = new Links(Set.of(), Set.of());
    }

    /** What the names of a log driver's {@code secretOptions} start with in {@link #injected}. */
    public static final String LOG_OPTION = "log-driver.";

    /** Works out the kind from the name, the image and the names of the variables alone. */
    public static ContainerDefinition of(
            String name,
            String image,
            boolean essential,
            Map<String, String> labels,
            Set<String> variables,
            Map<String, String> injected,
            @Nullable Duration healthWindow) {
        return new ContainerDefinition(
                name,
                image,
                essential,
                labels,
                variables,
                injected,
                healthWindow,
                ContainerKind.of(new ContainerKind.Clues(
                        name,
                        image,
                        essential,
                        List.of(),
                        variables.stream().collect(Collectors.toMap(variable -> variable, variable -> "")),
                        ContainerKind.Declared.NOTHING)),
                ContainerDefinition.Links.NONE);
    }

    public boolean reporter() {
        return kind.role() == ContainerKind.Role.REPORTER;
    }

    /** Whether it logs in to Vault for other containers. An Agent inside the app's own container does not. */
    public boolean agent() {
        return kind.vaultUse() == ContainerKind.VaultUse.SIDECAR;
    }

    public boolean mentionsVault() {
        return kind.vaultUse() != ContainerKind.VaultUse.NONE;
    }
}
