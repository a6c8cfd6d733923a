package io.leasewatch.core.reload;

/** A way into a running container. Each needs its own IAM rights, so each is a separate opt-in. */
public enum Route {
    RUN_COMMAND,
    EXEC
}
