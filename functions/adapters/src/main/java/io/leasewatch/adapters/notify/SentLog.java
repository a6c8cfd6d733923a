package io.leasewatch.adapters.notify;

import java.time.Instant;
import java.util.Map;

/** What each destination was last told of each service. Any method may throw {@link io.leasewatch.core.Unavailable}. */
public interface SentLog {
    /** Takes the service's lock if it is free, has expired, or is this holder's already. */
    boolean lock(String service, String holder, Instant now, Instant until);

    void unlock(String service, String holder);

    /** By destination, the time of the last event that it accepted. */
    Map<String, Instant> sent(String service);

    void note(String service, String destination, Instant eventAt);
}
