package io.leasewatch.core.receipt;

import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A signal or script that succeeded. It stands for a load until the task reports a later one.
 *
 * @param at when it was claimed, which is before the app read anything
 * @param render the file's content then; absent if the app reads Vault itself
 * @param supersedes the identities of the loads that the task had reported by then
 */
public record Delivery(
        String taskId,
        String container,
        String secret,
        Instant at,
        @Nullable Render render,
        Set<String> supersedes) {
    public boolean sameSecret(String container, String secret) {
        return this.container.equals(container) && this.secret.equals(secret);
    }
}
