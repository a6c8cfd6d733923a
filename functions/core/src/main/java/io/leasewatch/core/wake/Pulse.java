package io.leasewatch.core.wake;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.source.LeaseLists;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.state.Watch;
import io.leasewatch.core.vaultlog.LogActivity;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Reads each watched source's metadata and lists each watched role's leases, once however many tasks use them. It wakes
 * the sweep for the services whose source has changed, or whose lease is gone. While Vault's log is prompt, it asks
 * only about what the log has shown a change to.
 */
public final class Pulse {
    private static final int READS_AT_ONCE = 8;

    /** Vault rotates these by itself, and writes no entry for that. */
    private static final Pattern STATIC_ROLE = Pattern.compile("/static-(cred|role)s?/");

    private final Store store;
    private final Supplier<LogActivity> log;
    private final Duration period;
    private final Sources sources;
    private final Waker waker;
    private final Workers workers;
    private final Clock clock;
    private volatile Revocations announced = Revocations.NONE;

    /** @param period the time between two beats */
    public Pulse(
            Store store,
            Supplier<LogActivity> log,
            Duration period,
            Sources sources,
            Waker waker,
            Workers workers,
            Clock clock) {
        this.log = log;
        this.period = period;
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
        LogActivity activity = activity();
        Instant now = clock.instant();
        // At least two beats follow up each change, since Vault may log a revocation before it has carried it out.
        Instant since = now.minus(period.multipliedBy(5).dividedBy(2));
        Set<ServiceId> woken = new TreeSet<>(wakeForChanges(
                reader,
                watch -> STATIC_ROLE.matcher(watch.path()).find()
                        || activity.mayHaveWritten(watch.seen().source(), since, now)));
        if (activity.mayHaveRevoked(since, now)) {
            woken.addAll(wakeForRevocations(reader));
        }
        return woken;
    }

    /** The sweep reports a log that can't be read. */
    private LogActivity activity() {
        try {
            return Deadline.current().share(1, 6).call(log);
        } catch (Unavailable e) {
            return LogActivity.NONE;
        }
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

    private Set<ServiceId> wakeForChanges(Sources.Reader reader, Predicate<Watch> worthAsking) {
        Set<ServiceId> changed = ConcurrentHashMap.newKeySet();
        // A source that hangs must leave time to wake the sweep for the changes that were seen.
        Deadline.current()
                .share(2, 3)
                .run(() -> workers.each(store.watches(), READS_AT_ONCE, watch -> {
                    if (worthAsking.test(watch)
                            && reader.ask(new Question.AtPath(watch.path()))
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
