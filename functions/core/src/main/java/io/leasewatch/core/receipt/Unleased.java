package io.leasewatch.core.receipt;

import io.leasewatch.core.source.Credential;
import org.jspecify.annotations.Nullable;

/**
 * A secret that Vault gave with no lease, version or date, so there is nothing to look up. It is not an {@link Credential},
 * because renders are stored, and an earlier release could not read a new kind of origin.
 *
 * @param path absent if the template did not write it
 */
public record Unleased(@Nullable String path) {}
