package io.leasewatch.cli.account;

import io.leasewatch.cli.terminal.Terminal;

/** A command that works on one account and Region. */
public abstract class AccountCommand extends PlacesCommand {
    @Override
    protected final int run(Places places, Terminal terminal) {
        return run(places.only(name()), terminal);
    }

    /** Returns the exit code. */
    protected abstract int run(Account account, Terminal terminal);
}
