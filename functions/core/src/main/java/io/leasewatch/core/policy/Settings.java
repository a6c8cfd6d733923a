package io.leasewatch.core.policy;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.reload.Route;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the stack, or a command line, is set to.
 *
 * @param clusters empty for all
 * @param enforcing false in observe mode
 * @param budget how many services may be restarting at once
 * @param routes those that were opted in to
 * @param ignoredSecrets patterns for the names or sources of injected secrets that are not watched
 * @param ownerTag the key of the service tag that names its owner; absent for {@link #DEFAULT_OWNER_TAG}
 */
public record Settings(
        List<String> clusters,
        boolean enforcing,
        int budget,
        Set<Route> routes,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> ignoredSecrets,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String ownerTag) {
    public static final int DEFAULT_BUDGET = 5;
    public static final String DEFAULT_OWNER_TAG = "team";

    /** Stored settings leave out an empty list of ignored secrets. */
    public Settings {
        ignoredSecrets = Objects.requireNonNullElse(ignoredSecrets, List.of());
    }

    /** The same settings for these clusters, or unchanged if none is given. */
    public Settings narrowedTo(List<String> others) {
        return others.isEmpty() ? this : new Settings(others, enforcing, budget, routes, ignoredSecrets, ownerTag);
    }

    /** The same settings, ignoring these secrets as well. */
    public Settings ignoring(List<String> more) {
        return new Settings(
                clusters,
                enforcing,
                budget,
                routes,
                Stream.concat(ignoredSecrets.stream(), more.stream()).distinct().toList(),
                ownerTag);
    }

    /** The same settings with this owner tag, or unchanged if none is given. */
    public Settings withOwnerTag(@Nullable String key) {
        return key == null ? this : new Settings(clusters, enforcing, budget, routes, ignoredSecrets, key);
    }

    /** The value of the owner tag of the service or, if there is none, of a standalone task itself. */
    public @Nullable String ownerOf(@Nullable Service service, @Nullable Task task) {
        Map<String, String> tags = service != null ? service.tags() : task != null ? task.tags() : Map.of();
        String owner = tags.get(Objects.requireNonNullElse(ownerTag, DEFAULT_OWNER_TAG));
        return owner == null || owner.isBlank() ? null : owner.strip();
    }

    public boolean covers(String cluster) {
        return clusters.isEmpty() || clusters.contains(cluster);
    }
}
