package io.leasewatch.adapters.ecs;

import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.ContainerKind;
import io.leasewatch.core.fleet.Host;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.fleet.TaskDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ecs.model.Attribute;
import software.amazon.awssdk.services.ecs.model.ContainerCondition;
import software.amazon.awssdk.services.ecs.model.ContainerInstance;
import software.amazon.awssdk.services.ecs.model.DeploymentConfiguration;
import software.amazon.awssdk.services.ecs.model.HealthCheck;
import software.amazon.awssdk.services.ecs.model.NetworkBinding;
import software.amazon.awssdk.services.ecs.model.Tag;

/** Turns ECS's descriptions into the model. Almost any field may be absent, and takes ECS's documented default. */
final class Descriptions {
    private static final Set<String> STARTING = Set.of("PROVISIONING", "PENDING", "ACTIVATING");

    /** The states in which a task that ECS wants stopped may still have containers running. */
    private static final Set<String> DRAINING = Set.of("ACTIVATING", "RUNNING", "DEACTIVATING", "STOPPING");

    private static final Pattern FAILED_ITS_CHECKS = Pattern.compile("^Task failed .*health check");

    /** The reasons for a failed start that no secret can cause. A secret that lacks the key that is injected is the task's own fault. */
    private static final Pattern NOT_ITS_OWN_START = Pattern.compile(
            "^(CannotPullContainer|CannotCreateVolume|InternalError|RESOURCE:|Timeout waiting for network|ResourceInitializationError(?!.*json key))|[Cc]apacity");

    private Descriptions() {}

    static Task task(String cluster, software.amazon.awssdk.services.ecs.model.Task task) {
        String last = String.valueOf(task.lastStatus());
        Task.Status status = !"RUNNING".equals(task.desiredStatus())
                ? Task.Status.STOPPING
                : last.equals("RUNNING")
                        ? Task.Status.RUNNING
                        : STARTING.contains(last) ? Task.Status.STARTING : Task.Status.STOPPING;
        var service = new ServiceId(cluster, serviceName(task).intern());
        return new Task(
                task.taskArn(),
                service,
                task.taskDefinitionArn().intern(),
                status,
                switch (String.valueOf(task.healthStatusAsString())) {
                    case "HEALTHY" -> Task.Health.HEALTHY;
                    case "UNHEALTHY" -> Task.Health.UNHEALTHY;
                    default -> Task.Health.UNKNOWN;
                },
                Objects.requireNonNullElse(task.createdAt(), Instant.EPOCH),
                task.startedAt(),
                task.overrides() == null ? null : task.overrides().taskRoleArn(),
                // AWS runs managed instances itself, and Run Command can't reach them.
                "MANAGED_INSTANCES".equals(task.launchTypeAsString()) ? null : task.containerInstanceArn(),
                Boolean.TRUE.equals(task.enableExecuteCommand()),
                task.containers().stream()
                        .map(container -> new Task.Container(
                                String.valueOf(container.name()).intern(),
                                container.runtimeId(),
                                "STOPPED".equals(container.lastStatus()),
                                container.managedAgents().stream()
                                        .anyMatch(agent -> "RUNNING".equals(agent.lastStatus())),
                                digest(container.imageDigest()),
                                container.exitCode()))
                        .toList(),
                addresses(task),
                status == Task.Status.STOPPING ? ending(task) : null,
                service.standalone() ? tags(task.tags()) : Map.of());
    }

    private static Map<String, String> tags(List<Tag> listed) {
        Map<String, String> tags = new HashMap<>();
        listed.forEach(tag -> tags.put(tag.key(), Objects.requireNonNullElse(tag.value(), "")));
        return tags;
    }

    private static @Nullable String digest(@Nullable String reported) {
        return reported == null || reported.isEmpty() ? null : reported.intern();
    }

    private static Task.Addresses addresses(software.amazon.awssdk.services.ecs.model.Task task) {
        return new Task.Addresses(
                task.containers().stream()
                        .flatMap(container -> container.networkInterfaces().stream())
                        .flatMap(card -> Stream.of(card.privateIpv4Address(), card.ipv6Address()))
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList(),
                task.containers().stream()
                        .flatMap(container -> container.networkBindings().stream())
                        .map(NetworkBinding::hostPort)
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList());
    }

    /** The scheduler has one stop code for failed health checks, deployments, scale-ins and maintenance, so the reason is read too. */
    private static Task.Ending ending(software.amazon.awssdk.services.ecs.model.Task task) {
        String reason = String.valueOf(task.stoppedReason());
        boolean ownFault = switch (String.valueOf(task.stopCodeAsString())) {
            case "EssentialContainerExited" -> true;
            case "TaskFailedToStart" -> !NOT_ITS_OWN_START.matcher(reason).find();
            case "UserInitiated" -> false;
            default -> FAILED_ITS_CHECKS.matcher(reason).find();
        };
        return new Task.Ending(
                DRAINING.contains(String.valueOf(task.lastStatus())),
                ownFault,
                task.stoppingAt() != null ? task.stoppingAt() : task.stoppedAt());
    }

    /** Whoever runs a task can give it any group, so a service's task must also have been started by a deployment. */
    private static String serviceName(software.amazon.awssdk.services.ecs.model.Task task) {
        if (ManagedDaemons.define(task.taskDefinitionArn())) {
            return ManagedDaemons.groupName(task.taskDefinitionArn());
        }
        String group = String.valueOf(task.group());
        if (group.startsWith("service:") && String.valueOf(task.startedBy()).startsWith("ecs-svc/")) {
            return group.substring("service:".length());
        }
        return "family:" + Task.idOf(task.taskDefinitionArn()).split(":", 2)[0];
    }

    static Service service(software.amazon.awssdk.services.ecs.model.Service service) {
        boolean daemon = "DAEMON".equals(service.schedulingStrategyAsString());
        boolean express = "ECS".equals(service.resourceManagementTypeAsString());
        DeploymentConfiguration limits = Objects.requireNonNullElseGet(
                service.deploymentConfiguration(),
                () -> DeploymentConfiguration.builder().build());

        return new Service(
                "ACTIVE".equals(service.status()),
                service.deploymentController() == null
                        || "ECS".equals(service.deploymentController().typeAsString()),
                daemon,
                new Service.Counts(
                        Objects.requireNonNullElse(service.desiredCount(), 0),
                        Objects.requireNonNullElse(service.runningCount(), 0),
                        Objects.requireNonNullElse(limits.minimumHealthyPercent(), daemon ? 0 : 100),
                        Objects.requireNonNullElse(limits.maximumPercent(), daemon ? 100 : 200)),
                express || Balancers.any(service),
                Duration.ofSeconds(Objects.requireNonNullElse(service.healthCheckGracePeriodSeconds(), 0)),
                tags(service.tags()),
                deployments(service),
                Strategies.of(limits, express),
                Balancers.groups(service));
    }

    /** Other controllers roll out task sets in place of deployments. */
    private static List<Service.Deployment> deployments(software.amazon.awssdk.services.ecs.model.Service service) {
        Stream<Service.Deployment> own = service.deployments().stream()
                .filter(deployment -> !"INACTIVE".equals(deployment.status()))
                .map(deployment -> new Service.Deployment(
                        deployment.id(),
                        "PRIMARY".equals(deployment.status()),
                        switch (String.valueOf(deployment.rolloutStateAsString())) {
                            case "IN_PROGRESS" -> Service.Rollout.IN_PROGRESS;
                            case "FAILED" -> Service.Rollout.FAILED;
                            default -> Service.Rollout.COMPLETED;
                        },
                        deployment.taskDefinition()));
        Stream<Service.Deployment> taskSets = service.taskSets().stream()
                .map(set -> new Service.Deployment(
                        set.id(), "PRIMARY".equals(set.status()), Service.Rollout.COMPLETED, set.taskDefinition()));
        return (service.taskSets().isEmpty() ? own : taskSets).toList();
    }

    static TaskDefinition definition(software.amazon.awssdk.services.ecs.model.TaskDefinition definition) {
        return new TaskDefinition(
                definition.taskDefinitionArn(),
                definition.taskRoleArn(),
                definition.pidModeAsString() != null,
                definition.containerDefinitions().stream()
                        .map(container ->
                                container(container, declared(container, definition), links(container, definition)))
                        .toList(),
                definition.containerDefinitions().stream()
                        .filter(container -> "disabled".equals(container.versionConsistencyAsString()))
                        .map(container -> container.name())
                        .collect(Collectors.toSet()));
    }

    private static ContainerDefinition container(
            software.amazon.awssdk.services.ecs.model.ContainerDefinition container,
            ContainerKind.Declared declared,
            ContainerDefinition.Links links) {
        Map<String, String> injected = new HashMap<>();
        container.secrets().forEach(secret -> injected.put(secret.name(), secret.valueFrom()));
        Map<String, String> environment = new HashMap<>();
        container.environment().forEach(pair -> environment.put(pair.name(), String.valueOf(pair.value())));
        injected.keySet().forEach(name -> environment.put(name, ""));
        environment.remove(null);
        if (container.logConfiguration() != null) {
            container
                    .logConfiguration()
                    .secretOptions()
                    .forEach(
                            option -> injected.put(ContainerDefinition.LOG_OPTION + option.name(), option.valueFrom()));
        }
        boolean essential = !Boolean.FALSE.equals(container.essential());
        HealthCheck check = container.healthCheck();
        return new ContainerDefinition(
                container.name(),
                String.valueOf(container.image()),
                essential,
                container.dockerLabels(),
                Set.copyOf(environment.keySet()),
                injected,
                check == null
                        ? null
                        : Duration.ofSeconds((long) Objects.requireNonNullElse(check.interval(), 30)
                                * Objects.requireNonNullElse(check.retries(), 3)),
                ContainerKind.of(new ContainerKind.Clues(
                        container.name(),
                        String.valueOf(container.image()),
                        essential,
                        Stream.concat(container.entryPoint().stream(), container.command().stream())
                                .toList(),
                        environment,
                        declared)),
                links);
    }

    private static ContainerKind.Declared declared(
            software.amazon.awssdk.services.ecs.model.ContainerDefinition container,
            software.amazon.awssdk.services.ecs.model.TaskDefinition task) {
        if (container.firelensConfiguration() != null) {
            return ContainerKind.Declared.LOG_ROUTER;
        }
        if (task.proxyConfiguration() != null
                && container.name().equals(task.proxyConfiguration().containerName())) {
            return ContainerKind.Declared.MESH_PROXY;
        }
        boolean awaited = task.containerDefinitions().stream()
                .flatMap(other -> other.dependsOn().stream())
                .anyMatch(on -> container.name().equals(on.containerName())
                        && (on.condition() == ContainerCondition.SUCCESS
                                || on.condition() == ContainerCondition.COMPLETE));
        return awaited ? ContainerKind.Declared.INIT : ContainerKind.Declared.NOTHING;
    }

    static Host host(ContainerInstance instance) {
        boolean noShell = instance.attributes().stream().anyMatch(Descriptions::rulesOutCommands);
        String id = Objects.requireNonNullElse(instance.ec2InstanceId(), "");
        return new Host(id, !noShell && !id.isEmpty());
    }

    private static boolean rulesOutCommands(Attribute attribute) {
        return attribute.name().startsWith("bottlerocket.")
                || (attribute.name().equals("ecs.os-type") && "windows".equalsIgnoreCase(attribute.value()));
    }

    /** A container that lends its volumes shares those of its image too, which have no name, so its own name stands for them. */
    private static ContainerDefinition.Links links(
            software.amazon.awssdk.services.ecs.model.ContainerDefinition container,
            software.amazon.awssdk.services.ecs.model.TaskDefinition definition) {
        Set<String> lenders = container.volumesFrom().stream()
                .map(from -> from.sourceContainer())
                .collect(Collectors.toCollection(HashSet::new));
        lenders.add(container.name());
        return new ContainerDefinition.Links(
                definition.containerDefinitions().stream()
                        .filter(each -> lenders.contains(each.name()))
                        .flatMap(each -> Stream.concat(
                                Stream.of("container " + each.name()),
                                each.mountPoints().stream().map(mount -> String.valueOf(mount.sourceVolume()))))
                        .collect(Collectors.toSet()),
                container.dependsOn().stream()
                        .filter(on -> Set.of("SUCCESS", "COMPLETE").contains(String.valueOf(on.conditionAsString())))
                        .map(on -> String.valueOf(on.containerName()))
                        .collect(Collectors.toSet()));
    }
}
