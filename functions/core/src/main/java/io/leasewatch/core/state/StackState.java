package io.leasewatch.core.state;

import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What sweeps remember of the whole stack.
 *
 * @param vault the cluster and namespace that has answered since {@code vaultSince}
 * @param lastSweep when the last full sweep began
 *
 * @param deployed the stack's settings, so that an audit from elsewhere can say what the stack will do
 */
public record StackState(
        @Nullable String vault,
        @Nullable Instant vaultSince,
        @Nullable Instant lastSweep,

        @Nullable Settings deployed) {
    public static final StackState BLANK = new StackState(null, null, null, null);

    /**
     * Returns the Vault cluster that sweeps expect. It is null if none has answered, or an operator has reset it since.
     */
    public @Nullable String knownVault(List<Control> controls) {
        boolean forgotten = controls.stream()
                .anyMatch(control -> control.kind() == Control.Kind.RESET_VAULT
                        && !Times.reached(control.at(), Objects.requireNonNullElse(vaultSince, Instant.MIN)));
        return forgotten ? null : vault;
    }

    public StackState withVault(String identity, Instant now) {
        return new StackState(identity, now, lastSweep, deployed);
    }

    public StackState swept(Instant start, Settings settings) {
        return new StackState(vault, vaultSince, start, settings);
    }
}
