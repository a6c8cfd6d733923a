package io.leasewatch.core.wake;

import io.leasewatch.core.call.Workers;
import io.leasewatch.core.check.CheckResult;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.scan.Observation;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.state.LeaseWatch;
import io.leasewatch.core.state.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Keeps the pulse's list of leases in step with what the tasks hold. It names only leases that Vault lists, so it is
 * empty where leasewatch has no right to list. A mistake in it costs one needless wake-up, or a minute's delay.
 */
public final class LeaseWatches {
    private static final int WRITES_AT_ONCE = 8;

    /** This many leases fit in one DynamoDB item. The scheduled sweeps still check the rest. */
    private static final int MOST_LEASES = 10_000;

    private static final int MOST_PATHS = 100;

    private LeaseWatches() {}

    public static void update(Store store, CheckResult check, Workers workers) {
        Observation observation = check.observation();
        Map<ServiceId, LeaseWatch> stored = new TreeMap<>();
        store.leaseWatches().forEach(watch -> stored.put(watch.service(), watch));
        List<LeaseWatch> changed = new ArrayList<>();
        for (ObservedService service : observation.services()) {
            LeaseWatch before = stored.remove(service.id());
            List<LeaseId> held = held(service);
            LeaseWatch wanted = watch(service.id(), held, observation.listed());
            boolean differs = before == null ? !wanted.leases().isEmpty() : !wanted.equals(before);
            // No wake-up can name standalone tasks.
            if (differs && !service.id().standalone() && !hidden(service, held, observation)) {
                changed.add(wanted);
            }
        }
        if (check.full() && observation.gaps().isEmpty() && !observation.unfinished()) {
            stored.keySet().forEach(gone -> changed.add(new LeaseWatch(gone, Map.of())));
        }
        workers.each(changed, WRITES_AT_ONCE, store::watchLeases);
    }

    private static List<LeaseId> held(ObservedService service) {
        return service.tasks().stream()
                .filter(task -> task.policy().optedIn())
                .flatMap(task -> task.held().stream())
                .flatMap(secret -> secret.holding().held().stream())
                .filter(Credential.Lease.class::isInstance)
                .map(origin -> ((Credential.Lease) origin).id())
                .toList();
    }

    private static LeaseWatch watch(ServiceId service, List<LeaseId> held, Set<LeaseId> listed) {
        Map<String, Set<Integer>> leases = new TreeMap<>();
        held.stream().filter(listed::contains).limit(MOST_LEASES).forEach(lease -> {
            if (leases.size() < MOST_PATHS || leases.containsKey(lease.path())) {
                leases.computeIfAbsent(lease.path(), unused -> new TreeSet<>()).add(lease.fingerprint());
            }
        });
        return new LeaseWatch(service, leases);
    }

    /** An outage of ECS or Vault leaves the list as it is, and so costs no writes. */
    private static boolean hidden(ObservedService service, List<LeaseId> held, Observation observation) {
        return (service.tasks().isEmpty() && !service.complete())
                || held.stream()
                        .map(lease -> observation.answers().get(new Question.OfLease(lease)))
                        .anyMatch(Answer.Unreachable.class::isInstance);
    }
}
