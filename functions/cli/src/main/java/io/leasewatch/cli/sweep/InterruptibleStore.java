package io.leasewatch.cli.sweep;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.source.ChangeRecord;
import io.leasewatch.core.state.Bookmark;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.LeaseWatch;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.StackState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.state.Watch;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The store, for a sweep that a person may interrupt. Every remedy follows a save of its claim, so a sweep that has
 * claimed nothing can be barred from writing and give up its lock at once. One that has keeps the lock while it makes
 * those calls and records them, and may claim no more.
 */
final class InterruptibleStore implements Store {
    private final Store store;
    private @Nullable String holder;
    private boolean claimed;
    private boolean interrupted;

    InterruptibleStore(Store store) {
        this.store = store;
    }

    /** Bars new claims. If there has been none, it bars all writes, frees the lock, and returns true. */
    synchronized boolean abandon() {
        interrupted = true;
        if (claimed) {
            return false;
        }
        if (holder != null) {
            store.unlock(holder);
        }
        return true;
    }

    @Override
    public synchronized boolean lock(String owner, Instant now, Instant until) {
        check();
        holder = owner;
        return store.lock(owner, now, until);
    }

    @Override
    public Optional<Stored> save(Stored prior, ServiceState next) {
        Claim before = prior.state().claim();
        Claim after = next.claim();
        boolean claims =
                after != null && (before == null || !before.lastAnswerBy().equals(after.lastAnswerBy()));
        synchronized (this) {
            refuseIf(interrupted && (claims || !claimed));
            claimed |= claims;
        }
        return store.save(prior, next);
    }

    @Override
    public synchronized void remember(StackState memory) {
        check();
        store.remember(memory);
    }

    @Override
    public synchronized void mark(@Nullable Bookmark bookmark) {
        check();
        store.mark(bookmark);
    }

    @Override
    public synchronized void keepChangeRecord(ChangeRecord changeRecord) {
        check();
        store.keepChangeRecord(changeRecord);
    }

    @Override
    public synchronized void forget(ChangeRecord changeRecord) {
        check();
        store.forget(changeRecord);
    }

    @Override
    public synchronized void watch(Watch watch) {
        check();
        store.watch(watch);
    }

    @Override
    public synchronized void unwatch(Watch watch) {
        check();
        store.unwatch(watch);
    }

    @Override
    public synchronized void watchLeases(LeaseWatch watch) {
        check();
        store.watchLeases(watch);
    }

    private void check() {
        refuseIf(interrupted && !claimed);
    }

    private static void refuseIf(boolean barred) {
        if (barred) {
            throw new Unavailable("the sweep was interrupted");
        }
    }

    @Override
    public void unlock(String owner) {
        store.unlock(owner);
    }

    @Override
    public List<String> takeDamaged() {
        return store.takeDamaged();
    }

    @Override
    public Contents contents() {
        return store.contents();
    }

    @Override
    public List<Stored> services() {
        return store.services();
    }

    @Override
    public List<Control> controls() {
        return store.controls();
    }

    @Override
    public StackState memory() {
        return store.memory();
    }

    @Override
    public Map<String, ChangeRecord> changeRecords() {
        return store.changeRecords();
    }

    @Override
    public List<Watch> watches() {
        return store.watches();
    }

    @Override
    public List<LeaseWatch> leaseWatches() {
        return store.leaseWatches();
    }
}
