package io.leasewatch.core.vaultlog;

/** Whether the log shows all that a task took, and if not, why. */
public enum LogCoverage {
    COVERED("the log shows all that it took"),
    TOO_OLD("it started before the log begins; give older logs, or in a stack run leasewatch backfill"),
    TOO_NEW("it started after the log's last entry"),
    NO_AWS_LOGIN("the log has no AWS IAM login by it; it uses AppRole, a token or no Vault, or its login is missing"),
    WRAPPED_READ("it read a wrapped response, whose content the log ties to no task"),
    CHILD_TOKEN("it made a child token, whose reads name no task"),
    OTHER_NAMESPACE("it read from another Vault namespace than VAULT_NAMESPACE"),
    TOO_MANY_PATHS("it read more than " + Session.MOST_PATHS + " paths"),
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
            case WRAPPED -> WRAPPED_READ;
            case CHILD_TOKEN -> CHILD_TOKEN;
            case OTHER_NAMESPACE -> OTHER_NAMESPACE;
            case LEASE, KV2, KV1, STATIC_ROLE, CERTIFICATE -> COVERED;
        };
    }
}
