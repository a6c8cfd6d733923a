package io.leasewatch.core.plan;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.state.ServiceState;
import java.util.Set;

/**
 * A service as judged, with its state brought up to date.
 *
 * @param protectedTasks the ARNs of its stale tasks that have scale-in protection, or may have
 */
public record Standing(JudgedService judged, ServiceState state, Set<String> protectedTasks) {
    public ServiceId id() {
        return judged.id();
    }

    public Standing protecting(Set<String> tasks) {
        return new Standing(judged, state, tasks);
    }
}
