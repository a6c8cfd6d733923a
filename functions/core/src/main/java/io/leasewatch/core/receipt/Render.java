package io.leasewatch.core.receipt;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One content of a file.
 *
 * @param origins what went into it; absent if the sources file did not match, or could not be read
 * @param problem why the sources file could not be read
 */
public record Render(
        String digest,
        Instant at,
        @Nullable List<Origin> origins,
        @Nullable String problem) {
    public boolean sameContent(Render other) {
        return digest.equals(other.digest);
    }

    public List<Origin> knownOrigins() {
        return origins == null ? List.of() : origins;
    }
}
