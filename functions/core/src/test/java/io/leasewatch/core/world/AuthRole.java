package io.leasewatch.core.world;

import java.time.Duration;

/** A role of Vault's AWS auth method, and the limits of its tokens. */
public record AuthRole(String name, Duration ttl, Duration maxTtl) {
    String path() {
        return "auth/aws/role/" + name;
    }
}
