package io.leasewatch.core.holding;

import io.leasewatch.core.policy.SecretPolicy;
import org.jspecify.annotations.Nullable;

/**
 * A watched secret, and what its process holds of it.
 *
 * @param fetched present if Vault's audit log is the evidence
 */
public record HeldSecret(
        SecretPolicy policy, Holding holding, @Nullable Fetched fetched) {}
