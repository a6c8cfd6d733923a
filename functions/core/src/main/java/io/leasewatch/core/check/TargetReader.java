package io.leasewatch.core.check;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.fleet.Host;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.Target;
import io.leasewatch.core.fleet.TargetGroup;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedService;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.holding.ServiceDetails;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a service's tasks among the targets of its load balancers.   */
record TargetReader(LaterReads reads, Instant now) {

    /**
     * A task is as healthy as the worst of its targets. If one group can't be read, a failure in another still counts, and
     * a pass does not.
     */
    ServiceDetails read(ObservedService observed, @Nullable List<Task> stopping) {
        Service service = Objects.requireNonNull(observed.service());
        List<Task> tasks = observed.tasks().stream().map(ObservedTask::task).toList();
        List<Target> targets = new ArrayList<>();
        Map<String, Host> hosts = new HashMap<>();
        String problem = null;
        for (TargetGroup group : service.targetGroups()) {
            try {
                targets.addAll(reads.targets(group));
            } catch (Unavailable e) {
                problem = e.why();
            }
        }
        List<String> hostArns = tasks.stream()
                .filter(task -> task.addresses().ips().isEmpty())
                .map(Task::hostArn)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        try {
            if (!targets.isEmpty() && !hostArns.isEmpty()) {
                hosts.putAll(reads.hosts(observed.id().cluster(), hostArns));
            }
        } catch (Unavailable e) {
            problem = e.why();
        }

        Map<String, List<Target>> byId = targets.stream().collect(Collectors.groupingBy(Target::id));
        Map<String, Target.Health> health = new HashMap<>();
        for (Task task : tasks) {
            Target.Health worst = targetsOf(task, hosts.get(task.hostArn()), byId)
                    .map(Target::health)
                    .max(Comparator.naturalOrder())
                    .orElse(Target.Health.UNKNOWN);
            if (worst != Target.Health.HEALTHY || problem == null) {
                health.put(task.arn(), excusedByGrace(worst, task, service) ? Target.Health.PENDING : worst);
            }
        }
        return new ServiceDetails(health, problem, stopping);
    }

    /**
     * A task with its own network interface is registered by its address. Any other is registered by its host and a
     * port.
     */
    private static Stream<Target> targetsOf(Task task, @Nullable Host host, Map<String, List<Target>> byId) {
        Task.Addresses addresses = task.addresses();
        if (!addresses.ips().isEmpty() || host == null) {
            return addresses.ips().stream().flatMap(ip -> byId.getOrDefault(ip, List.of()).stream());
        }
        return byId.getOrDefault(host.instanceId(), List.of()).stream()
                .filter(target -> addresses.hostPorts().contains(target.port()));
    }

    /** An app that is slow to start fails its first checks, and ECS overlooks that for the grace period. */
    private boolean excusedByGrace(Target.Health health, Task task, Service service) {
        return health == Target.Health.UNHEALTHY
                && now.isBefore(task.runningSince().plus(service.healthGrace()));
    }
}
