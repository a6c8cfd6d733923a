package io.leasewatch.core.wake;

import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.source.LeaseLists;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import io.leasewatch.core.state.Store;
import java.time.Clock;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reads each watched source's metadata and lists each watched role's leases, once however many tasks use them. It wakes
 * the sweep for the services whose source has changed, or whose lease is gone.
 */
public final class Pulse {
    private static final int READS_AT_ONCE = 8;

    private final Store store;
    private final Sources sources;
    private final Waker waker;
    private final Workers workers;
    private final Clock clock;
    private volatile Revocations announced = Revocations.NONE;

    public Pulse(Store store, Sources sources, Waker waker, Workers workers, Clock clock) {
        this.store = store;
        this.sources = sources;
        this.waker = waker;
        this.workers = workers;
        this.clock = clock;
    }

    /**
     * Polls once, and returns the services that it woke the sweep for. It ignores a source that does not answer,
     * because the sweep reports that.
     */
    public Set<ServiceId> beat() {
        Sources.Reader reader = sources.open();
        Set<ServiceId> woken = new TreeSet<>(wakeForChanges(reader));
        woken.addAll(wakeForRevocations(reader));
        return woken;
    }

    /**
     * A missing lease wakes the sweep only once. Otherwise every poll would wake a sweep that can't update the list.
     */
    private Set<ServiceId> wakeForRevocations(Sources.Reader reader) {
        Revocations found = Deadline.current()
                .share(2, 3)
                .call(() -> Revocations.find(store.leaseWatches(), new LeaseLists(reader), workers));
        Set<ServiceId> services = found.servicesSince(announced);
        if (!services.isEmpty()) {
            waker.send(WakeUp.forServices(services, clock.instant()));
        }
        announced = found;
        return services;
    }

    private Set<ServiceId> wakeForChanges(Sources.Reader reader) {
        Set<ServiceId> changed = ConcurrentHashMap.newKeySet();
        // A source that hangs must leave time to wake the sweep for the changes that were seen.
        Deadline.current()
                .share(2, 3)
                .run(() -> workers.each(store.watches(), READS_AT_ONCE, watch -> {
                    if (reader.ask(new Question.AtPath(watch.path()))
                            .polled()
                            .filter(now -> !now.equals(watch.seen()))
                            .isPresent()) {
                        changed.addAll(watch.services());
                    }
                }));
        waker.send(WakeUp.forServices(new TreeSet<>(changed), clock.instant()));
        return changed;
    }
}
