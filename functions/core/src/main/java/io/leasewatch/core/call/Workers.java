package io.leasewatch.core.call;

import java.util.function.Consumer;

/** Overlaps calls to outside systems. */
public interface Workers {
    /** Does each job on the calling thread, in order. */
    Workers SERIAL = new Workers() {
        @Override
        public <T> void each(Iterable<T> items, int width, Consumer<T> job) {
            items.forEach(job);
        }
    };

    /**
     * Does the job for each item, at most {@code width} at once, drawing items only as there is room. It returns or
     * throws only when every job that it began has ended.
     */
    <T> void each(Iterable<T> items, int width, Consumer<T> job);
}
