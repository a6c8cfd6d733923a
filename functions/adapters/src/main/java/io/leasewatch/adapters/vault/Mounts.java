package io.leasewatch.adapters.vault;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.core.Unavailable;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds the mount under a path. No mount lies inside another, so one that is known answers for every path below it. */
final class Mounts {
    private static final Duration REMEMBERED = Duration.ofMinutes(5);

    /** The path ends in a slash. The type of a KV mount is {@code kv1} or {@code kv2}. */
    record Mount(String path, String type, @Nullable Duration maxTtl) {}

    private record Known(Mount mount, Instant until) {}

    private final VaultClient vault;
    private final Clock clock;
    private final Map<String, Known> known = new ConcurrentHashMap<>();

    Mounts(VaultClient vault, Clock clock) {
        this.vault = vault;
        this.clock = clock;
    }

    synchronized Mount of(String path) {
        Instant now = clock.instant();
        known.values().removeIf(each -> now.isAfter(each.until()));
        return known.values().stream()
                .map(Known::mount)
                .filter(mount -> path.startsWith(mount.path()))
                .findFirst()
                .orElseGet(() -> lookUp(path, now));
    }

    private Mount lookUp(String path, Instant now) {
        Reply reply = vault.get("sys/internal/ui/mounts/" + path);
        JsonNode data = reply.data();
        if (reply.status() == 403 && !reply.says("invalid token")) {
            throw new Unavailable(
                    "no mount is there, or Vault gives us no right under it; correct the path, or leasewatch's policy");
        }
        if (!reply.ok() || !data.hasNonNull("path")) {
            throw reply.refusal("read", "its mount");
        }
        if (data.path("path").asText().equals(path + "/")) {
            throw new Unavailable("it is a mount; add the secret's name to the path");
        }
        if (!path.startsWith(data.path("path").asText())) {
            throw new Unavailable(
                    "it starts with a namespace; leave that out, and set VAULT_NAMESPACE (in a stack, VaultNamespace)");
        }
        String type = data.path("type").asText();
        if (type.equals("kv") || type.equals("generic")) {
            type = data.path("options").path("version").asText().equals("2") ? "kv2" : "kv1";
        }
        var mount = new Mount(data.path("path").asText(), type, Fields.seconds(data.path("config"), "max_lease_ttl"));
        // A read there returns the secret, and would mint one if another engine had been mounted since.
        if (!type.equals("kv1")) {
            known.put(mount.path(), new Known(mount, now.plus(REMEMBERED)));
        }
        return mount;
    }
}
