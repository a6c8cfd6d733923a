package io.leasewatch.adapters;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Pools that grow as needed, and never keep the program from ending. */
public final class DaemonThreads {
    private DaemonThreads() {}

    public static ExecutorService pool(String name) {
        return Executors.newCachedThreadPool(job -> {
            Thread thread = new Thread(job, name);
            thread.setDaemon(true);
            return thread;
        });
    }
}
