package io.leasewatch.core.state;

import io.leasewatch.core.fleet.ServiceId;
import java.util.Map;
import java.util.Set;

/**
 * The leases of one service, for the pulse to look for in Vault's lists.
 *
 * @param leases the {@linkplain io.leasewatch.core.source.LeaseId#fingerprint fingerprints} of the leases, by the path
 *     that issued them
 */
public record LeaseWatch(ServiceId service, Map<String, Set<Integer>> leases) {}
