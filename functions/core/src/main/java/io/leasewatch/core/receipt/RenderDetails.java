package io.leasewatch.core.receipt;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a receipt says of one content besides its credentials. It is stored with a delivery, by its field names.
 *
 * @param login the auth role of the token that its leases end with
 * @param agentReads how often the Agent reads KV v2 again; zero if it exits after one render
 * @param key whether the content has a private key
 * @param unreadStore whether it is a key store whose certificates could not be read
 */
public record RenderDetails(
        @Nullable String login,
        @Nullable Duration agentReads,
        boolean key,
        boolean unreadStore,
        @Nullable Signed signed) {
    public static final RenderDetails NONE = new RenderDetails(null, null, false, false, null);

    /**
     * The SSH certificates or JWTs in the content, by the first of them to end.
     *
     * @param rest a digest of the content without them
     */
    public record Signed(Instant from, Instant until, String rest) {}
}
