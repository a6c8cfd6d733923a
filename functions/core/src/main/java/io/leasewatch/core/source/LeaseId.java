package io.leasewatch.core.source;

import java.nio.charset.StandardCharsets;
import java.util.UUID;

/** A lease's id. Anyone with Vault's default policy can end a lease by its id, so {@code toString} hides it. */
public record LeaseId(String value) {
    /** Returns the path that issued the lease, such as {@code database/creds/app}. The path is safe to show. */
    public String path() {
        return value.substring(0, Math.max(0, value.lastIndexOf('/')));
    }

    /**
     * Returns a hash that tells this lease from the others of its role, and is too short to reveal the id. It is
     * stored, so the way it is computed must not change.
     */
    public int fingerprint() {
        return value.hashCode();
    }

    /** Returns a digest that tells this lease from every other. Vault's ids are random, so it does not give the id away. */
    public String digest() {
        return UUID.nameUUIDFromBytes(value.getBytes(StandardCharsets.UTF_8)).toString();
    }

    @Override
    public String toString() {
        return path() + "/(redacted)";
    }
}
