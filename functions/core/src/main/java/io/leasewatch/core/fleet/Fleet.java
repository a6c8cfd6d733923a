package io.leasewatch.core.fleet;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads ECS. Any method may throw {@link io.leasewatch.core.Unavailable}. Safe across threads. */
public interface Fleet {
    /** The names of all clusters. */
    List<String> clusters();

    /**
     * One page of a list, which is not a snapshot.
     *
     * @param token from the page before, perhaps in an earlier sweep. The first page comes without one, and for one that has expired
     */
    TaskList.Page taskPage(TaskList list, @Nullable String token);

    /**
     * Describes up to a page of tasks, by ARN or id. A task that ECS does not return is left out, and may still run.
     */
    List<Task> tasks(String cluster, List<String> arns);

    /** Describes services, by name. A service that ECS does not return is left out. */
    Map<String, Service> services(String cluster, Collection<String> names);

    TaskDefinition definition(String arn);

    /** The unique id of an IAM role. SQS gives this id as the sender of each message that the role sends. */
    String roleId(String roleArn);

    /** Describes the hosts of EC2 and external tasks, by container instance ARN. */
    Map<String, Host> hosts(String cluster, Collection<String> arns);

    /** Those of the tasks that have scale-in protection, or of which ECS would not say. */
    Set<String> protectedTasks(String cluster, List<String> arns);

    /** The service's tasks that ECS is stopping, and those that it stopped in about the last hour. */
    List<Task> stoppingTasks(ServiceId service);

    /** The group's targets, with their health. */
    List<Target> targets(TargetGroup group);

    /** What ECR holds under this tag or digest. */
    EcrAnswer image(EcrImage image);

    /** The digests that a multi-platform image lists. */
    Set<String> platformDigests(EcrImage index);
}
