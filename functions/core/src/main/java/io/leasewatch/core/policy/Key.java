package io.leasewatch.core.policy;

import io.leasewatch.core.text.Words;

/** The last part of a label's name. */
public enum Key {
    VAULT,
    FILE,
    ENV,
    CHANGE_MODE,
    CHANGE_SIGNAL,
    CHANGE_SCRIPT,
    CHANGE_URL,
    SCRIPT_TIMEOUT,
    /** Only the reporter uses it. */
    TLS_PORT,
    ON_FAILURE,
    RESTART,
    MAX_UNAVAILABLE,
    GROUP,
    LEAD_TIME,
    SETTLE,
    RENDER_TIMEOUT,
    ROLLOUT_TIMEOUT,
    WHEN,
    AWAIT_RENDER,
    WINDOW,
    /** A tag only: which container the service's tags are about. */
    CONTAINER,
    RENEW_MARGIN,
    CONFIRM,
    SOAK,
    MAX_RESTARTS,
    SOURCES,
    IGNORE,
    HOLDS;

    private final String word = Words.of(this);

    /** Whether it describes one secret, and so makes no sense without a name. */
    public boolean needsSecret() {
        return this == VAULT || this == FILE || this == ENV;
    }

    /** The whole label, for one secret or, with an empty name, for all. */
    public String label(String secret) {
        return "leasewatch." + (secret.isEmpty() ? "" : "secret." + secret + ".") + word;
    }
}
