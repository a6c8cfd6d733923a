package io.leasewatch.core.state;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.policy.Key;
import io.leasewatch.core.text.Words;

/** The commands that messages tell an operator to run. */
public final class Advice {
    private Advice() {}

    public static String expedite(ServiceId service) {
        return "to go now: " + expediteCommand(service);
    }

    public static String expediteCommand(ServiceId service) {
        return "leasewatch expedite " + service + " --for 1h --reason WHY";
    }

    public static String resume(Control pause) {
        return "leasewatch resume" + (pause.target().equals(Control.EVERYTHING) ? "" : " " + pause.target())
                + " --reason WHY";
    }

    public static String redeploy(ServiceId service) {
        return updateService(service, "--force-new-deployment");
    }

    /** A name may begin with a hyphen, so each is joined to its option. */
    public static String updateService(ServiceId service, String change) {
        return "aws ecs update-service --cluster=" + Words.forShell(service.cluster()) + " --service="
                + Words.forShell(service.name()) + " " + change;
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
