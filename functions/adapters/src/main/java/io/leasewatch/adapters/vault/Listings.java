package io.leasewatch.adapters.vault;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import io.leasewatch.adapters.Caches;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.text.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Lists a role's leases. That right is optional, and may cover only some roles, so each path is tried now and then. */
final class Listings {
    /** Each denial is an entry in Vault's audit log. */
    private static final Duration TRIED_AGAIN_AFTER = Duration.ofMinutes(15);

    /** A longer list writes over 8 MB to Vault's audit log each time, and takes much of the pulse's memory. */
    private static final int MOST_LEASES = 100_000;

    /** A list that fails after this long would take that time from every sweep, and load a Vault that is slow already. */
    private static final Duration SLOW = Duration.ofSeconds(5);

    private final VaultClient vault;
    private final Clock clock;
    private final Cache<String, Boolean> leftAlone;

    Listings(VaultClient vault, Clock clock) {
        this.vault = vault;
        this.clock = clock;
        this.leftAlone = Caches.expiring(TRIED_AGAIN_AFTER, clock);
    }

    Optional<Set<LeaseId>> from(String path) {
        if (leftAlone.getIfPresent(path) != null) {
            return Optional.empty();
        }
        Instant start = clock.instant();
        try {
            return list(path);
        } catch (Unavailable e) {
            if (Times.reached(start.plus(SLOW), clock.instant())) {
                leftAlone.put(path, true);
            }
            throw e;
        }
    }

    private Optional<Set<LeaseId>> list(String path) {
        String folder = "sys/leases/lookup/" + path;
        Reply reply = vault.list(folder);
        JsonNode keys = reply.data().path("keys");
        if (reply.denied() || keys.size() > MOST_LEASES) {
            leftAlone.put(path, true);
            return Optional.empty();
        }
        if (reply.status() == 500) {
            // Such as a list that is too long for an audit device. Each try would make Vault log an error.
            leftAlone.put(path, true);
        }
        if (!reply.ok() && reply.status() != 404) {
            throw reply.refusal("list", folder);
        }
        return Optional.of(keys.valueStream()
                .map(key -> new LeaseId(path + "/" + key.asText()))
                .collect(Collectors.toSet()));
    }
}
