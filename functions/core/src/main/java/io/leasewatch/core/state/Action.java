package io.leasewatch.core.state;

/** What is done to a stale task. */
public enum Action {
    NONE,
    SIGNAL,
    SCRIPT,
    HTTP,
    STOP,
    REDEPLOY,
    SURGE;

    public boolean replacesTasks() {
        return this == STOP || this == REDEPLOY || this == SURGE;
    }
}
