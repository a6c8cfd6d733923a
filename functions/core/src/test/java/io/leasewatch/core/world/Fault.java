package io.leasewatch.core.world;

/** What can happen to one outside call. */
public enum Fault {
    NONE,
    /** It has no effect. The caller of a remedy is told that it was refused. */
    ERROR,
    /** It has no effect, and the caller of a remedy is told that it never started. */
    THROTTLED,
    /** It has no effect, and the caller can't tell. */
    LOST_REQUEST,
    /** It has its effect, and the caller can't tell. */
    LOST_REPLY,
    /** A remedy's call times out, and takes effect a few seconds later. */
    LANDS_LATE,
    /** ECS leaves the first item out of its answer. */
    MISSING,
    /** It takes half a minute. */
    STALL,
    CRASH_BEFORE,
    CRASH_AFTER
}
