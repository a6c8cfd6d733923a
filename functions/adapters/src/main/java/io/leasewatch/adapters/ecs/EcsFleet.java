package io.leasewatch.adapters.ecs;

import com.github.benmanes.caffeine.cache.Cache;
import io.leasewatch.adapters.Caches;
import io.leasewatch.adapters.SetUpGap;
import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.adapters.aws.Batches;
import io.leasewatch.adapters.ecr.EcrImages;
import io.leasewatch.adapters.targets.TargetGroups;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.fleet.EcrAnswer;
import io.leasewatch.core.fleet.EcrImage;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Host;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Target;
import io.leasewatch.core.fleet.TargetGroup;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.fleet.TaskList;
import io.leasewatch.core.text.Words;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.ClusterNotFoundException;
import software.amazon.awssdk.services.ecs.model.DesiredStatus;
import software.amazon.awssdk.services.ecs.model.InvalidParameterException;
import software.amazon.awssdk.services.ecs.model.ListTasksRequest;
import software.amazon.awssdk.services.ecs.model.ListTasksResponse;
import software.amazon.awssdk.services.ecs.model.ServiceField;
import software.amazon.awssdk.services.ecs.model.ServiceNotFoundException;
import software.amazon.awssdk.services.ecs.model.TaskField;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.NoSuchEntityException;

/** Reads ECS in the largest batches that each call allows, and remembers what can't change. */
public final class EcsFleet implements Fleet {
    private static final int PAGE = 100;
    private static final int SERVICES_A_CALL = 10;

    /** A role that is deleted and made again has a new id under the same name. */
    private static final Duration ROLE_ID_LIFE = Duration.ofMinutes(30);

    private final Supplier<EcsClient> ecs;
    private final Supplier<IamClient> iam;
    private final @Nullable Supplier<EcrImages> images;
    private final @Nullable Supplier<TargetGroups> targets;
    private final Workers workers;
    private final Clock clock;
    private final Cache<String, TaskDefinition> definitions = Caches.lasting();
    private final Cache<String, String> roleIds;
    /** These stand in while IAM does not answer, since no receipt is found without its role's id. */
    private final Cache<String, String> lastRoleIds = Caches.lasting();

    /**
     * @param images absent if image checks are off
     * @param targets absent if target health is not to be read
     */
    public EcsFleet(
            Supplier<EcsClient> ecs,
            Supplier<IamClient> iam,
            @Nullable Supplier<EcrImages> images,
            @Nullable Supplier<TargetGroups> targets,
            Workers workers,
            Clock clock) {
        this.images = images;
        this.targets = targets;
        this.ecs = ecs;
        this.iam = iam;
        this.workers = workers;
        this.clock = clock;
        this.roleIds = Caches.expiring(ROLE_ID_LIFE, clock);
    }

    @Override
    public List<String> clusters() {
        return AwsErrors.call(
                "ecs:ListClusters",
                () -> ecs.get().listClustersPaginator(request -> request.maxResults(PAGE)).clusterArns().stream()
                        .map(Task::idOf)
                        .toList());
    }

    @Override
    public TaskList.Page taskPage(TaskList list, @Nullable String token) {
        return in(list.cluster(), "ecs:ListTasks", () -> {
            try {
                ListTasksResponse page = ecs.get()
                        .listTasks(request -> request.cluster(list.cluster())
                                .serviceName(list.service())
                                .desiredStatus(list.stopping() ? DesiredStatus.STOPPED : null)
                                .maxResults(PAGE)
                                .nextToken(token));
                return new TaskList.Page(page.taskArns(), page.nextToken());
            } catch (ServiceNotFoundException e) {
                return new TaskList.Page(List.of(), null);
            } catch (InvalidParameterException e) {
                if (token == null) {
                    throw e;
                }
                return taskPage(list, null);
            }
        });
    }

    @Override
    public List<Task> tasks(String cluster, List<String> arns) {
        return Batches.of(arns, PAGE).stream()
                .flatMap(batch -> in(
                        cluster,
                        "ecs:DescribeTasks",
                        () -> ecs.get()
                                .describeTasks(request ->
                                        request.cluster(cluster).tasks(batch).include(TaskField.TAGS)))
                        .tasks()
                        .stream())
                .map(task -> Descriptions.task(cluster, task))
                .toList();
    }

    @Override
    public Map<String, Service> services(String cluster, Collection<String> names) {
        Map<String, Service> services = new ConcurrentHashMap<>();
        workers.each(
                Batches.of(names, SERVICES_A_CALL),
                4,
                batch -> in(
                                cluster,
                                "ecs:DescribeServices",
                                () -> ecs.get()
                                        .describeServices(request -> request.cluster(cluster)
                                                .services(batch)
                                                .include(ServiceField.TAGS)))
                        .services()
                        // A deleted service lingers beside a new one of the same name.
                        .forEach(service -> services.merge(
                                service.serviceName(), Descriptions.service(service), (a, b) -> a.active() ? a : b)));
        return services;
    }

    @Override
    public TaskDefinition definition(String arn) {
        if (ManagedDaemons.define(arn)) {
            return ManagedDaemons.blankDefinition(arn);
        }
        TaskDefinition definition = definitions.getIfPresent(arn);
        if (definition == null) {
            definition = Descriptions.definition(AwsErrors.call(
                            "ecs:DescribeTaskDefinition",
                            () -> ecs.get().describeTaskDefinition(request -> request.taskDefinition(arn)))
                    .taskDefinition());
            definitions.put(arn, definition);
        }
        return definition;
    }

    @Override
    public String roleId(String roleArn) {
        String id = roleIds.getIfPresent(roleArn);
        if (id != null) {
            return id;
        }
        String name = Task.idOf(roleArn);
        try {
            id = AwsErrors.call("iam:GetRole", () -> {
                try {
                    return iam.get()
                            .getRole(request -> request.roleName(name))
                            .role()
                            .roleId();
                } catch (NoSuchEntityException e) {
                    lastRoleIds.invalidate(roleArn);
                    throw new Unavailable("the task role " + name + " does not exist; create it again, and redeploy");
                }
            });
        } catch (Unavailable e) {
            String last = lastRoleIds.getIfPresent(roleArn);
            if (last == null || e instanceof SetUpGap) {
                throw e;
            }
            return last;
        }
        roleIds.put(roleArn, id);
        lastRoleIds.put(roleArn, id);
        return id;
    }

    @Override
    public Map<String, Host> hosts(String cluster, Collection<String> arns) {
        Map<String, Host> hosts = new HashMap<>();
        for (List<String> batch : Batches.of(arns, PAGE)) {
            in(
                            cluster,
                            "ecs:DescribeContainerInstances",
                            () -> ecs.get()
                                    .describeContainerInstances(
                                            request -> request.cluster(cluster).containerInstances(batch)))
                    .containerInstances()
                    .forEach(instance -> hosts.put(instance.containerInstanceArn(), Descriptions.host(instance)));
        }
        return hosts;
    }

    @Override
    public Set<String> protectedTasks(String cluster, List<String> arns) {
        return new Protections(ecs, workers, clock).of(cluster, arns).keySet();
    }

    @Override
    public List<Task> stoppingTasks(ServiceId service) {
        ListTasksRequest.Builder request = ListTasksRequest.builder()
                .cluster(service.cluster())
                .desiredStatus(DesiredStatus.STOPPED)
                .maxResults(PAGE);
        if (service.standalone()) {
            request.family(service.name().split(":", 2)[1]);
        } else {
            request.serviceName(service.name());
        }
        List<String> arns = in(
                service.cluster(),
                "ecs:ListTasks",
                () -> ecs.get().listTasksPaginator(request.build()).taskArns().stream()
                        .toList());
        // A service's tasks can be of the same family as standalone ones.
        return tasks(service.cluster(), arns).stream()
                .filter(task -> task.service().equals(service))
                .toList();
    }

    @Override
    public List<Target> targets(TargetGroup group) {
        if (targets == null) {
            throw new Unavailable("it is not asked for; deploy with EnableTargetHealth=true");
        }
        return targets.get().targets(group);
    }

    @Override
    public EcrAnswer image(EcrImage image) {
        return images == null
                ? new EcrAnswer.Unknowable("ECR is not asked; deploy with EnableImageChecks=true")
                : images.get().describe(image);
    }

    @Override
    public Set<String> platformDigests(EcrImage index) {
        return images == null ? Set.of() : images.get().platformDigests(index);
    }

    private static <T> T in(String cluster, String action, Supplier<T> call) {
        return AwsErrors.call(action, () -> {
            try {
                return call.get();
            } catch (ClusterNotFoundException e) {
                throw new Unavailable("there is no cluster " + Words.quote(cluster)
                        + " in this account and Region; check its name, and AWS_REGION");
            }
        });
    }
}
