package io.leasewatch.core.holding;

import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.policy.Policy;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A service and the tasks that ECS wants running in it.
 *
 * @param service absent for standalone tasks, and where ECS did not describe it
 * @param complete whether these are all of its tasks; if not, nothing may be concluded from a task's absence
 */
public record ObservedService(
        ServiceId id, @Nullable Service service, List<ObservedTask> tasks, boolean complete, ServiceDetails details) {

    public ObservedService with(ServiceDetails read) {
        return new ObservedService(id, service, tasks, complete, read);
    }

    /** Whether the service has been deleted or, for standalone tasks, whether they have all ended. */
    public boolean gone() {
        return service != null ? !service.active() : complete && tasks.isEmpty();
    }

    /** The options of every secret of every task definition that is running. */
    public Stream<Options> options() {
        return tasks.stream()
                .map(ObservedTask::policy)
                .distinct()
                .flatMap(Policy::options)
                .distinct();
    }
}
