package io.leasewatch.core.reload;

/** A way into a running container. They are tried in this order, which is that of the rights that they need. */
public enum Route {
    /** The task's reporter fetches an order, and runs a command that the task definition names. */
    ORDER,
    RUN_COMMAND,
    EXEC
}
