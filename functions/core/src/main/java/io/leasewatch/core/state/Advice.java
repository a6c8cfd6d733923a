package io.leasewatch.core.state;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.policy.Key;

/** The commands that messages tell an operator to run. */
public final class Advice {
    private Advice() {}

    public static String expedite(ServiceId service) {
        return "to go now: leasewatch expedite " + service + " --for 1h --reason WHY";
    }

    /** Returns the advice to ignore a secret, for a credential that a task reads, uses once and drops. */
    public static String ignoreIfUsedOnce(String secret) {
        return "if the task uses it only once, as a migration does, tag the service " + Key.IGNORE.label(secret)
                + "=true";
    }

    public static String reset(ServiceId service) {
        return "leasewatch reset " + service + " --reason WHY";
    }
}
