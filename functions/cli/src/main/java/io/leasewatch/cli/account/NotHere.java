package io.leasewatch.cli.account;

import io.leasewatch.core.UserError;

/** What an order names is not in this account and Region. Among several places, that is no failure. */
public final class NotHere extends UserError {
    private static final long serialVersionUID = 1L;

    public NotHere(String message) {
        super(message);
    }
}
