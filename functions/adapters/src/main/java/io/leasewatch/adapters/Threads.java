package io.leasewatch.adapters;

import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.call.Workers;
import java.util.Collection;
import java.util.Iterator;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Does jobs on a shared pool of daemon threads, under the caller's deadline. */
final class Threads implements Workers {
    private final ExecutorService pool = DaemonThreads.pool("leasewatch-worker");

    @Override
    public <T> void each(Iterable<T> items, int width, Consumer<T> job) {
        if (items instanceof Collection<T> few && few.size() <= 1) {
            few.forEach(job);
            return;
        }
        Deadline deadline = Deadline.current();
        var room = new Semaphore(width);
        var failure = new AtomicReference<Throwable>();
        try {
            for (Iterator<T> next = items.iterator(); failure.get() == null && next.hasNext(); ) {
                T item = next.next();
                room.acquireUninterruptibly();
                pool.execute(() -> {
                    try {
                        deadline.run(() -> job.accept(item));
                    } catch (RuntimeException | Error e) {
                        failure.compareAndSet(null, e);
                    } finally {
                        room.release();
                    }
                });
            }
        } finally {
            room.acquireUninterruptibly(width);
        }
        if (failure.get() instanceof Error error) {
            throw error;
        }
        if (failure.get() instanceof RuntimeException exception) {
            throw exception;
        }
    }
}
