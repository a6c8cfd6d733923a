package io.leasewatch.core.fleet;

/**
 * One member of a target group.
 *
 * @param id an IP address, or the id of an EC2 instance
 */
public record Target(String id, int port, Health health) {
    /** What a load balancer's checks say, from the least to the most worrying. */
    public enum Health {
        /** Checks are off, no listener uses the group, or the group could not be read. */
        UNKNOWN,
        HEALTHY,
        /** It gets no traffic, and has not failed: its first checks are running, or it is being drained. */
        PENDING,
        UNHEALTHY
    }
}
