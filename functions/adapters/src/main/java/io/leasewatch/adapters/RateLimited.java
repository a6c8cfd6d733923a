package io.leasewatch.adapters;

import io.leasewatch.core.Unavailable;

/** A quota will not let the call through soon enough. */
public final class RateLimited extends Unavailable {
    private static final long serialVersionUID = 1L;

    public RateLimited(String message) {
        super(message);
    }
}
