package io.leasewatch.core.vaultlog;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * Vault can't be asked about a certificate whose serial the log hides, but the entry of its revocation has the same hash. The
 * revocations are kept as writes to 16 histories, so about the last 500 are known, and a page of tasks needs at most 16 more items.
 */
final class Revocations {
    private Revocations() {}

    /** No API path has a {@code #}. */
    static String keyOf(String serialDigest) {
        return "revoked#" + serialDigest.charAt(0);
    }

    static KvHistory.Seen of(String serialDigest, Instant at) {
        return new KvHistory.Seen(0, true, serialDigest, at, false);
    }

    static Optional<Instant> find(String serialDigest, Map<String, KvHistory> histories) {
        return histories.getOrDefault(keyOf(serialDigest), KvHistory.NONE).versions().stream()
                .filter(seen -> serialDigest.equals(seen.digest()))
                .map(KvHistory.Seen::at)
                .findFirst();
    }
}
