package io.leasewatch.core.holding;

import io.leasewatch.core.policy.SecretPolicy;
import java.util.List;

/** A secret, what its process holds of it, and every credential of the task that belongs to it. */
public record HeldSecret(SecretPolicy policy, Holding holding, List<HeldCredential> credentials) {}
