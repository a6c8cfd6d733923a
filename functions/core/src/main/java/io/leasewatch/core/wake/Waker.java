package io.leasewatch.core.wake;

import java.util.List;

/** Sends wake-ups. It may throw {@link io.leasewatch.core.Unavailable}. */
public interface Waker {
    void send(List<WakeUp.Delayed> wakeUps);
}
