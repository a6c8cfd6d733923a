package io.leasewatch.core.holding;

/** How we know what a process holds. */
public enum Evidence {
    /** The process noted the load itself. */
    CONFIRMED,
    /** A signal or script for it succeeded. */
    DELIVERED,
    /** It is assumed from the task's creation time, or from the file's first render. */
    INFERRED
}
