package io.leasewatch.core.wake;

import io.leasewatch.core.call.Workers;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.LeaseLists;
import io.leasewatch.core.state.LeaseWatch;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The watched leases that Vault no longer lists. A missing lease wakes a sweep, which looks it up before it acts. */
record Revocations(Set<Missing> missing) {
    static final Revocations NONE = new Revocations(Set.of());

    private static final int LISTS_AT_ONCE = 8;

    record Missing(ServiceId service, int lease) {}

    /** Lists each path once, however many services have leases from it. */
    static Revocations find(List<LeaseWatch> watches, LeaseLists lists, Workers workers) {
        Set<String> paths = new TreeSet<>();
        watches.forEach(watch -> paths.addAll(watch.leases().keySet()));
        Map<String, Set<Integer>> listed = new ConcurrentHashMap<>();
        workers.each(
                paths,
                LISTS_AT_ONCE,
                path -> lists.of(path)
                        .ifPresent(all -> listed.put(
                                path, all.stream().map(LeaseId::fingerprint).collect(Collectors.toSet()))));
        Set<Missing> missing = ConcurrentHashMap.newKeySet();
        for (LeaseWatch watch : watches) {
            watch.leases().forEach((path, watched) -> {
                Set<Integer> present = listed.getOrDefault(path, watched);
                watched.stream()
                        .filter(lease -> !present.contains(lease))
                        .forEach(lease -> missing.add(new Missing(watch.service(), lease)));
            });
        }
        return new Revocations(missing);
    }

    /** Returns the services that have lost a lease since the earlier poll. */
    Set<ServiceId> servicesSince(Revocations earlier) {
        return missing.stream()
                .filter(lease -> !earlier.missing.contains(lease))
                .map(Missing::service)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
