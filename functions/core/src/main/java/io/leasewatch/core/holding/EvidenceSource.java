package io.leasewatch.core.holding;

import io.leasewatch.core.policy.SecretPolicy;
import java.util.Optional;

/** One kind of evidence about one task. {@link Holdings} lists the kinds, from the strongest. */
interface EvidenceSource {
    /** What the process holds according to this evidence alone. Empty if it says nothing about this secret. */
    Optional<Holding> about(SecretPolicy secret);
}
