package io.leasewatch.core.receipt;

import io.leasewatch.core.source.Accessor;
import io.leasewatch.core.source.LeaseId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One line of a sources file: one thing that went into a render. */
public sealed interface Origin {
    /** The Vault path that was read. */
    String path();

    record Lease(LeaseId id, @Nullable Accessor token) implements Origin {
        @Override
        public String path() {
            return id.path();
        }
    }

    /** The stamp is the version's creation time on Vault's clock. */
    record Kv2(String path, boolean pinned, int version, Instant stamp) implements Origin {}

    record Kv1(String path) implements Origin {}

    /** The stamp is the last rotation on Vault's clock. */
    record StaticRole(String path, Instant stamp) implements Origin {}

    record Certificate(String path, String serial, @Nullable Instant notBefore, Instant notAfter) implements Origin {}
}
