package io.leasewatch.core.wake;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.state.Watch;
import io.leasewatch.core.vaultlog.LogActivity;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Wakes the sweep for the readers of a KV secret as soon as Vault's log shows a write to it. Whatever this misses, the pulse finds at
 * its next beat.
 */
public final class WriteWaker {
    /** A busy Vault has a write in nearly every batch of its log. */
    private static final Duration WATCHES_KEPT = Duration.ofSeconds(30);

    private final Store store;
    private final Waker waker;
    private final Clock clock;
    private List<Watch> watches = List.of();
    private Instant readAt = Instant.MIN;

    public WriteWaker(Store store, Waker waker, Clock clock) {
        this.store = store;
        this.waker = waker;
        this.clock = clock;
    }

    /** Call it once the batch is stored, so that the sweep finds the entry. Returns the services that it woke the sweep for. */
    public Set<ServiceId> wakeFor(LogActivity batch) {
        if (batch.written().isEmpty()) {
            return Set.of();
        }
        Instant now = clock.instant();
        if (readAt.plus(WATCHES_KEPT).isBefore(now)) {
            watches = store.watches();
            readAt = now;
        }
        Set<ServiceId> readers = new TreeSet<>();
        watches.stream()
                .filter(watch -> batch.namesAWriteOf(watch.seen().source()))
                .forEach(watch -> readers.addAll(watch.services()));
        waker.send(WakeUp.forServices(readers, now));
        return readers;
    }
}
