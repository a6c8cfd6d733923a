package io.leasewatch.core.holding;

import io.leasewatch.core.policy.SecretPolicy;
import java.util.Optional;

/** One kind of evidence about one task. */
public interface EvidenceSource {
    /** How much a kind of evidence proves, from the least to the most. */
    enum Strength {
        /** It shows only a time before which the process read nothing. */
        TIME,
        /** It shows what the task fetched from Vault, which the process may never have loaded. */
        FETCHED,
        /** It shows what was written to the file that the process reads. */
        RENDERED,
        /** The process itself noted what it loaded. */
        LOADED,
        /** The process was told to load the file again after the last load that it noted. */
        RELOADED
    }

    Strength strength();

    /** What the process holds according to this evidence alone. Empty if it says nothing about this secret. */
    Optional<Holding> about(SecretPolicy secret);
}
