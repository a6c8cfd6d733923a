package io.leasewatch.core.vaultlog;

/** Whether the log shows all that a task took, and if not, why. */
public enum LogCoverage {
    COVERED("the log shows all that it took"),
    TOO_OLD("it started before the log begins; give older logs, or in a stack run leasewatch backfill"),
    TOO_NEW("it started after the log's last entry"),
    NO_AWS_LOGIN("the log has no AWS IAM login by it; it uses AppRole, a token or no Vault, or its login is missing"),
    LATE_LOGIN(
            "its first login in the log came long after it started, so an earlier one may be lost; if the app holds only what it read last, set leasewatch.holds=latest"),
    LATE_READ(
            "its Agent's first read of a path came long after it started, so an earlier one may be lost; replace the task, or if the app holds only what it read last, set leasewatch.holds=latest"),
    CUT_ENTRY("one of its entries was cut short; raise the line limit of the log's shipper, and then replace the task"),
    DATA_EXCLUDED("the audit device leaves out response.data, which shows what it read; use a device that keeps it"),
    WRAPPED_READ("it read a wrapped response, whose content the log ties to no task"),
    CHILD_TOKEN("it made a child token, whose reads name no task"),
    OTHER_NAMESPACE("it read from another Vault namespace than VAULT_NAMESPACE"),
    TOO_MANY_PATHS("it read more than " + Session.MOST_PATHS + " paths, certificates for more than " + Reads.MOST_NAMES
            + " names from one path, or more than " + (Reads.EARLIEST + 1)
            + " credentials from one path as it started"),
    UNREADABLE("what the table has of its entries is damaged or too large; replace the task");

    private final String why;

    LogCoverage(String why) {
        this.why = why;
    }

    /** A clause about one task. */
    public String why() {
        return why;
    }

    /** Why the log does not show what this read gave, if it does not. */
    public static LogCoverage of(Read read) {
        return switch (read.kind()) {
            case DATA_EXCLUDED -> DATA_EXCLUDED;
            case WRAPPED -> WRAPPED_READ;
            case CHILD_TOKEN -> CHILD_TOKEN;
            case OTHER_NAMESPACE -> OTHER_NAMESPACE;
            case LEASE, KV2, KV1, STATIC_ROLE, CERTIFICATE, UNDATED, MISSED -> COVERED;
        };
    }
}
