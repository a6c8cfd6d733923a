package io.leasewatch.sandbox.ecs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.aws.Account;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The shapes in which ECS's API shows things. */
final class Views {
    private Views() {}

    /** A service's tasks have no tags, since the sandbox's services propagate none. */
    static ObjectNode task(Task task, boolean withTags) {
        Deployment deployment = task.deployment;
        return Json.object(
                "taskArn",
                task.arn(),
                "clusterArn",
                task.cluster().arn(),
                "taskDefinitionArn",
                task.definition().arn(),
                "containerInstanceArn",
                task.host().map(Host::arn).orElse(null),
                "group",
                task.service()
                        .map(service -> "service:" + service.name())
                        .orElse("family:" + task.definition().family()),
                "startedBy",
                deployment == null ? null : deployment.id,
                "launchType",
                task.spec.launchType,
                "availabilityZone",
                task.zone,
                "lastStatus",
                task.lastStatus(),
                "desiredStatus",
                task.isWanted() ? "RUNNING" : "STOPPED",
                "healthStatus",
                task.healthStatus(),
                "enableExecuteCommand",
                task.execEnabled(),
                "createdAt",
                task.createdAt(),
                "startedAt",
                task.startedAt().orElse(null),
                "stoppingAt",
                task.stoppingAt,
                "stoppedAt",
                task.stoppedAt,
                "stopCode",
                task.stopCode,
                "stoppedReason",
                task.isWanted() ? null : task.stoppedReason(),
                "version",
                task.version,
                "tags",
                withTags && deployment == null ? task.spec.tags.toJson() : null,
                "overrides",
                Json.object(
                        "containerOverrides",
                        task.containers().stream()
                                .map(c -> Json.object("name", c.name()))
                                .toList()),
                "containers",
                task.containers().stream().map(Views::container).toList());
    }

    static ObjectNode service(Service service, boolean withTags) {
        ServiceSpec spec = service.spec;
        boolean rolling = !service.hasTaskSets();
        String inactive = service.tasks.isEmpty() ? "INACTIVE" : "DRAINING";
        return Json.object(
                "serviceArn",
                service.arn(),
                "serviceName",
                service.name(),
                "clusterArn",
                service.cluster().arn(),
                "status",
                service.active ? "ACTIVE" : inactive,
                "taskDefinition",
                service.primary().definition.arn(),
                "desiredCount",
                service.desired(),
                "runningCount",
                count(service, null, "RUNNING"),
                "pendingCount",
                count(service, null, "PENDING"),
                "launchType",
                spec.launchType,
                "schedulingStrategy",
                spec.daemon ? "DAEMON" : "REPLICA",
                "deploymentController",
                Json.object("type", spec.controller),
                "deploymentConfiguration",
                Json.object(
                                "minimumHealthyPercent", spec.minimumPercent,
                                "maximumPercent", spec.maximumPercent,
                                "deploymentCircuitBreaker",
                                        Json.object("enable", spec.breaker, "rollback", spec.rollback))
                        .setAll(spec.strategy),
                "loadBalancers",
                spec.controller.equals("EXTERNAL") ? List.of() : TargetGroups.loadBalancers(spec),
                "deployments",
                rolling && service.active
                        ? service.deployments.stream().map(Views::deployment).toList()
                        : List.of(),
                "taskSets",
                rolling
                        ? null
                        : service.deployments.stream().map(Views::taskSet).toList(),
                "healthCheckGracePeriodSeconds",
                spec.grace.toSeconds(),
                "enableExecuteCommand",
                spec.exec,
                "propagateTags",
                "NONE",
                "createdAt",
                service.createdAt,
                "tags",
                withTags ? spec.tags.toJson() : null);
    }

    static ObjectNode definition(TaskDefinition definition) {
        ObjectNode json = definition.json().deepCopy();
        json.remove("tags");
        for (JsonNode container : json.path("containerDefinitions")) {
            ((ObjectNode) container).putIfAbsent("essential", BooleanNode.TRUE);
        }
        return json.setAll(Json.object(
                "taskDefinitionArn", definition.arn(),
                "revision", definition.revision(),
                "status", "ACTIVE",
                "registeredAt", definition.registeredAt()));
    }

    static ObjectNode host(Host host) {
        return Json.object(
                "containerInstanceArn", host.arn(),
                "ec2InstanceId", host.instanceId(),
                "status", "ACTIVE",
                "agentConnected", true,
                "attributes",
                        Stream.concat(
                                        Stream.of(Map.entry("ecs.os-type", "linux")),
                                        host.attributes().entrySet().stream())
                                .map(attribute ->
                                        Json.object("name", attribute.getKey(), "value", attribute.getValue()))
                                .toList());
    }

    static ObjectNode protection(Task task) {
        return Json.object(
                "taskArn", task.arn(),
                "protectionEnabled", task.isProtected(),
                "expirationDate", task.isProtected() ? task.protectedUntil : null);
    }

    private static ObjectNode container(Container container) {
        Task task = container.task();
        return Json.object(
                "containerArn",
                container.arn(),
                "taskArn",
                task.arn(),
                "name",
                container.name(),
                "image",
                container.definition().path("image"),
                "imageDigest",
                container.lastStatus().equals("PENDING") ? null : task.digests.get(container.name()),
                "networkInterfaces",
                TargetGroups.networkInterfaces(task),
                "networkBindings",
                TargetGroups.networkBindings(task),
                "runtimeId",
                container.lastStatus().equals("PENDING") ? null : container.runtimeId(),
                "lastStatus",
                container.lastStatus(),
                "healthStatus",
                container.healthStatus(),
                "exitCode",
                container.exitCode,
                "managedAgents",
                task.execEnabled()
                        ? List.of(Json.object("name", "ExecuteCommandAgent", "lastStatus", task.execAgentStatus()))
                        : null);
    }

    private static ObjectNode deployment(Deployment deployment) {
        Service service = deployment.service;
        boolean primary = deployment == service.primary();
        return Json.object(
                "id",
                deployment.id,
                "status",
                primary ? "PRIMARY" : "ACTIVE",
                "taskDefinition",
                deployment.definition.arn(),
                "desiredCount",
                primary ? service.desired() : count(service, deployment, "RUNNING"),
                "runningCount",
                count(service, deployment, "RUNNING"),
                "pendingCount",
                count(service, deployment, "PENDING"),
                "failedTasks",
                deployment.failedTasks,
                "createdAt",
                deployment.createdAt,
                "updatedAt",
                deployment.updatedAt,
                "launchType",
                service.spec.launchType,
                "vpcLatticeConfigurations",
                TargetGroups.latticeConfigurations(service.spec),
                "rolloutState",
                deployment.state,
                "rolloutStateReason",
                deployment.reason);
    }

    private static ObjectNode taskSet(Deployment set) {
        Service service = set.service;
        boolean byCodeDeploy = service.spec.controller.equals("CODE_DEPLOY");
        int running = count(service, set, "RUNNING");
        int pending = count(service, set, "PENDING");
        return Json.object(
                "id",
                set.id,
                "taskSetArn",
                Account.arn("ecs", "task-set/" + service + "/" + set.id),
                "serviceArn",
                service.arn(),
                "clusterArn",
                service.cluster().arn(),
                "startedBy",
                byCodeDeploy ? "CODE_DEPLOY" : null,
                "status",
                set == service.primary() ? "PRIMARY" : "ACTIVE",
                "taskDefinition",
                set.definition.arn(),
                "scale",
                Json.object("value", 100, "unit", "PERCENT"),
                "computedDesiredCount",
                service.desired(),
                "runningCount",
                running,
                "pendingCount",
                pending,
                "stabilityStatus",
                running == service.desired() && pending == 0 ? "STEADY_STATE" : "STABILIZING",
                "createdAt",
                set.createdAt,
                "updatedAt",
                set.updatedAt,
                "launchType",
                service.spec.launchType,
                "loadBalancers",
                TargetGroups.loadBalancers(service.spec));
    }

    private static int count(Service service, @Nullable Deployment only, String status) {
        return (int) service.tasks.stream()
                .filter(task -> (only == null || task.deployment == only)
                        && task.lastStatus().equals(status))
                .count();
    }
}
