package io.leasewatch.cli.report;

/** What each row of the audit's table stands for. */
public enum Grouping {
    SERVICE,
    SECRET,
    OWNER
}
