package io.leasewatch.core.state;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a service's owner has been told, and what decides whether to tell them more.
 *
 * @param causes for each cause that the owner was told of, about when it was last seen
 * @param selfReloading the secrets that one of its tasks has loaded again with no help from leasewatch
 * @param restarts when it was lately restarted although no shared secret had changed
 */
public record NoticeLog(Map<String, Instant> causes, Set<String> selfReloading, List<Instant> restarts) {
    public static final NoticeLog EMPTY = new NoticeLog(Map.of(), Set.of(), List.of());

    public NoticeLog withCauses(Map<String, Instant> updated) {
        return new NoticeLog(updated, selfReloading, restarts);
    }
}
