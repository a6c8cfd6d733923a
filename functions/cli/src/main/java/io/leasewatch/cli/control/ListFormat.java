package io.leasewatch.cli.control;

import io.leasewatch.cli.account.Choices;

/** The ways to write a list of records. */
public enum ListFormat {
    TABLE,
    JSON,
    CSV;

    static final class Names extends Choices {
        Names() {
            super(values());
        }
    }
}
