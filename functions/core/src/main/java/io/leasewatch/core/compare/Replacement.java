package io.leasewatch.core.compare;

import io.leasewatch.core.source.Change;
import java.time.Instant;

/** An operator's request to replace what tasks took from a path before a time. A task that was created since {@code at} is left alone. */
public record Replacement(SecretPath path, Instant at, Instant before, String by, String reason) {
    /** Each request is one change, so that it goes out in waves, and stops if it harms a service. */
    public Change change() {
        return new Change("the replacement of " + path, at.toString());
    }
}
