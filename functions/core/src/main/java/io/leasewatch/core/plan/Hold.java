package io.leasewatch.core.plan;

import io.leasewatch.core.fleet.ServiceId;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Why a remedy waits.
 *
 * @param by the veto's name
 * @param until absent when the wait ends on a condition and not at a time
 * @param why what holds it, and until what
 * @param advice what an operator can do about it
 */
public record Hold(String by, @Nullable Instant until, String why, String advice) {
    /** Whether the wait is part of the plan, and ends by itself before any harm is done. */
    public boolean planned() {
        return Set.of(NotDue.NAME, Settling.NAME, AwaitingRender.NAME, OutsideWindow.NAME)
                .contains(by);
    }

    static String expedite(ServiceId service) {
        return "to go now: leasewatch expedite " + service + " --for 1h --reason WHY";
    }

    static String reset(ServiceId service) {
        return "leasewatch reset " + service + " --reason WHY";
    }
}
