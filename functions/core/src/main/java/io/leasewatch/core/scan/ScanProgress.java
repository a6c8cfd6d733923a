package io.leasewatch.core.scan;

import java.util.concurrent.atomic.AtomicInteger;

/** How far the current scan has got, for a line of progress. Any thread may ask. */
public final class ScanProgress {
    private final AtomicInteger tasks = new AtomicInteger();

    public int tasks() {
        return tasks.get();
    }

    void begin() {
        tasks.set(0);
    }

    void read(int count) {
        tasks.addAndGet(count);
    }
}
