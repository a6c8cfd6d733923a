package io.leasewatch.e2e.bench;

/** AWS's list prices in us-east-1, in dollars, with no free tier. */
final class Prices {
    static final double LAMBDA_REQUEST = 0.20 / 1e6;
    static final double LAMBDA_ARM_GB_SECOND = 0.0000133334;
    static final double READ_UNIT = 0.125 / 1e6;
    static final double WRITE_UNIT = 0.625 / 1e6;
    static final double TABLE_GB_MONTH = 0.25;
    static final double RECOVERY_GB_MONTH = 0.20;
    static final double SQS_REQUEST = 0.40 / 1e6;
    static final double EVENT = 1 / 1e6;
    static final double KMS_REQUEST = 0.03 / 1e4;

    /** To take it in, and to keep it for the default 30 days. */
    static final double LOG_GB = 0.50 + 0.03;

    static final double METRIC_MONTH = 0.30;
    static final double ALARM_MONTH = 0.10;
    static final double DASHBOARD_MONTH = 3;

    private Prices() {}
}
