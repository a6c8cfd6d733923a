package io.leasewatch.core.check;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.CallBudget;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.call.Memo;
import io.leasewatch.core.fleet.EcrAnswer;
import io.leasewatch.core.fleet.EcrImage;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Host;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Target;
import io.leasewatch.core.fleet.TargetGroup;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.plan.Fact;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The reads that follow a scan, for the few services where a decision needs them. They share one {@link CallBudget}, so a system
 * that hangs leaves time for the others. Each method throws {@link Unavailable} where it has no answer.
 */
final class LaterReads {
    private static final Duration LONGEST = Duration.ofSeconds(30);

    private final Fleet fleet;
    private final CallBudget budget;
    private final Memo<TargetGroup, List<Target>> targets = new Memo<>();
    private final Memo<EcrImage, EcrAnswer> images = new Memo<>();
    private final Memo<EcrImage, Set<String>> platforms = new Memo<>();
    private final Map<String, Unavailable> silentRegions = new ConcurrentHashMap<>();

    LaterReads(Fleet fleet, Clock clock) {
        this.fleet = fleet;
        this.budget = new CallBudget(Deadline.current().left(LONGEST), clock);
    }

    List<Task> stoppingTasks(ServiceId service) {
        return budget.call("stopping tasks of " + service.cluster(), () -> fleet.stoppingTasks(service));
    }

    List<Target> targets(TargetGroup group) {
        return targets.get(group, unused -> budget.call("target health", () -> fleet.targets(group)));
    }

    Map<String, Host> hosts(String cluster, List<String> arns) {
        return budget.call("hosts of " + cluster, () -> fleet.hosts(cluster, arns));
    }

    Set<String> protectedTasks(Fact.Protection asked) {
        return budget.call(
                "protection in " + asked.cluster(), () -> fleet.protectedTasks(asked.cluster(), asked.taskArns()));
    }

    EcrAnswer image(EcrImage image) {
        return images.get(image, unused -> fromEcr(image, fleet::image));
    }

    Set<String> platformDigests(EcrImage index) {
        return platforms.get(index, unused -> fromEcr(index, fleet::platformDigests));
    }

    /** A Region that does not answer is not asked again, since each service would wait for it in turn. */
    private <T> T fromEcr(EcrImage image, Function<EcrImage, T> question) {
        Unavailable earlier = silentRegions.get(image.region());
        if (earlier != null) {
            throw earlier;
        }
        try {
            return budget.call("ECR in " + image.region(), () -> question.apply(image));
        } catch (Unavailable e) {
            silentRegions.put(image.region(), e);
            throw e;
        }
    }
}
