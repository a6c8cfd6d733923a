package io.leasewatch.core.holding;

import io.leasewatch.core.source.Credential;
import io.leasewatch.core.vaultlog.LogCoverage;
import io.leasewatch.core.vaultlog.Read;
import java.time.Instant;
import java.util.List;

/**
 * What Vault's audit log adds to a holding.
 *
 * @param superseded the reads that the process holds although the task has since taken something else from their paths
 * @param coverage whether the log shows all that the task took of this secret
 */
public record Fetched(List<Superseded> superseded, LogCoverage coverage) {
    public record Superseded(Read held, List<Credential> origins, Instant fetchedAgainAt) {}
}
