package io.leasewatch.core.judge;

import io.leasewatch.core.fleet.Target;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;

/** Whether a task is healthy. Every decision about health reads this, and none reads ECS's own status. */
public enum TaskHealth {
    HEALTHY,
    /** It fails its own health check, or that of a load balancer. */
    UNHEALTHY,
    /** It has a health check, or a load balancer has one for it, which has not yet passed or failed. */
    CHECK_PENDING,
    /** Nothing has failed, but it is too new to be counted on. */
    WARMING_UP;

    /** The health of a task that is not known to be healthy. */
    static TaskHealth ofDoubtful(ObservedTask task, Target.Health target) {
        if (target == Target.Health.UNHEALTHY || task.task().health() == Task.Health.UNHEALTHY) {
            return UNHEALTHY;
        }
        boolean undecided = task.task().health() == Task.Health.UNKNOWN
                && task.definition().healthWindow().isPresent();
        return undecided || target == Target.Health.PENDING ? CHECK_PENDING : WARMING_UP;
    }
}
