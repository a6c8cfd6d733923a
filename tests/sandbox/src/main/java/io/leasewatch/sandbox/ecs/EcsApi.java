package io.leasewatch.sandbox.ecs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.aws.AwsError;
import io.leasewatch.sandbox.aws.Reply;
import io.leasewatch.sandbox.aws.Request;
import io.leasewatch.sandbox.iam.Access;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** ECS's actions, with their paging, batch limits and errors. */
final class EcsApi {
    private final Ecs ecs;

    EcsApi(Ecs ecs) {
        this.ecs = ecs;
    }

    List<Access> needs(Request request) {
        String cluster = clusterName(request);
        Function<String, List<Access>> each =
                kind -> Stream.of("task", "tasks", "service", "services", "containerInstances")
                        .flatMap(field -> Json.strings(request.input().path(field)).stream())
                        .map(name -> request.place().arn("ecs", kind + "/" + cluster + "/" + Ecs.lastPart(name)))
                        .map(arn -> inCluster(request, arn))
                        .toList();
        return switch (request.action()) {
            case "DescribeTasks", "StopTask", "GetTaskProtection", "UpdateTaskProtection" -> each.apply("task");
            case "DescribeServices", "UpdateService" -> each.apply("service");
            case "DescribeContainerInstances" -> each.apply("container-instance");
            case "ListTasks", "ListServices" -> List.of(inCluster(request, "*"));
            default ->
                List.of(Access.of(
                        request.name(), request.input().path("resourceArn").asText("*")));
        };
    }

    Reply handle(Request request) {
        ecs.buckets.take(request.action());
        if (request.action().equals("RegisterTaskDefinition")) { // It calls moto, so it must not hold the lock.
            return Reply.ok(Json.object("taskDefinition", Views.definition(ecs.register(request.input()))));
        }
        JsonNode output;
        synchronized (ecs) {
            output = answer(request);
        }
        return Reply.ok(output);
    }

    private JsonNode answer(Request request) {
        return switch (request.action()) {
            case "ListClusters" -> page(request, "clusterArns", 100, ecs.clusters, cluster -> true, Cluster::arn);
            case "ListServices" ->
                page(request, "serviceArns", 10, cluster(request).services, s -> s.active, Service::arn);
            case "ListTasks" -> listTasks(request);
            case "DescribeClusters" ->
                describe(
                        request,
                        "clusters",
                        "clusters",
                        100,
                        name -> ecs.findCluster(name)
                                .map(found -> Json.object(
                                        "clusterArn", found.arn(), "clusterName", found.name(), "status", "ACTIVE")));
            case "DescribeTasks" ->
                describe(
                        request,
                        "tasks",
                        "tasks",
                        100,
                        name -> task(request, name).map(task -> Views.task(task, wantsTags(request))));
            case "DescribeServices" ->
                describe(
                        request,
                        "services",
                        "services",
                        10,
                        name -> service(request, name).map(service -> Views.service(service, wantsTags(request))));
            case "DescribeContainerInstances" ->
                describe(
                        request,
                        "containerInstances",
                        "containerInstances",
                        100,
                        name -> cluster(request).hosts().stream()
                                .filter(host -> Ecs.lastPart(host.arn()).equals(Ecs.lastPart(name)))
                                .findFirst()
                                .map(Views::host));
            case "GetTaskProtection" -> taskProtection(request, task -> {});
            case "UpdateTaskProtection" -> updateTaskProtection(request);
            case "DescribeTaskDefinition" -> {
                TaskDefinition definition = definition(request);
                yield Json.object(
                        "taskDefinition",
                        Views.definition(definition),
                        "tags",
                        wantsTags(request) ? definition.json().get("tags") : null);
            }
            case "StopTask" -> stopTask(request);
            case "UpdateService" -> updateService(request);
            case "TagResource", "UntagResource", "ListTagsForResource" -> tags(request);
            default -> throw new AwsError("UnknownOperationException", "The sandbox has no " + request.name());
        };
    }

    private JsonNode listTasks(Request request) {
        Cluster cluster = cluster(request);
        String serviceName = Ecs.lastPart(request.text("serviceName"));
        String family = request.text("family");
        String startedBy = request.text("startedBy");
        String host = Ecs.lastPart(request.text("containerInstance"));
        String launchType = request.text("launchType");
        if (!startedBy.isEmpty() && !(serviceName + family + host + launchType).isEmpty()) {
            throw invalid("startedBy cannot be combined with other filters.");
        }
        if (!serviceName.isEmpty() && !cluster.services.containsKey(serviceName)) {
            throw new AwsError("ServiceNotFoundException", "Service not found.");
        }
        String desired = request.input().path("desiredStatus").asText("RUNNING");
        Predicate<Task> filter = task -> desired.equals(task.isWanted() ? "RUNNING" : "STOPPED")
                && (serviceName.isEmpty() || (task.deployment != null && task.spec.name.equals(serviceName)))
                && (family.isEmpty() || task.definition().family().equals(family))
                && (startedBy.isEmpty() || (task.deployment != null && task.deployment.id.equals(startedBy)))
                && (host.isEmpty()
                        || task.host()
                                .filter(on -> on.arn().endsWith("/" + host))
                                .isPresent())
                && (launchType.isEmpty() || task.spec.launchType.equals(launchType));
        return page(request, "taskArns", 100, cluster.tasks, filter, Task::arn);
    }

    private JsonNode updateTaskProtection(Request request) {
        int minutes = request.input().path("expiresInMinutes").asInt(120);
        if (minutes < 1 || minutes > 2880) {
            throw invalid("expiresInMinutes must be between 1 and 2880.");
        }
        boolean enabled = request.input().path("protectionEnabled").asBoolean();
        return taskProtection(request, task -> task.protect(Duration.ofMinutes(enabled ? minutes : 0)));
    }

    private JsonNode taskProtection(Request request, Consumer<Task> change) {
        ObjectNode output = describe(
                request,
                "tasks",
                "protectedTasks",
                10,
                name -> task(request, name)
                        .filter(task -> task.deployment != null)
                        .map(task -> {
                            change.accept(task);
                            return Views.protection(task);
                        }));
        for (JsonNode failure : output.path("failures")) {
            if (task(request, failure.path("arn").asText()).isPresent()) { // Only a service's task can be protected.
                ((ObjectNode) failure).put("reason", "TASK_NOT_VALID");
            }
        }
        return output;
    }

    private JsonNode stopTask(Request request) {
        Task task =
                task(request, request.text("task")).orElseThrow(() -> invalid("The referenced task was not found."));
        String reason = request.input().path("reason").asText("Task stopped by user");
        if (reason.length() > 255) {
            throw invalid("The reason can have at most 255 characters.");
        }
        task.stop("UserInitiated", reason);
        return Json.object("task", Views.task(task, false));
    }

    private JsonNode updateService(Request request) {
        Service service = service(request, request.text("service"))
                .orElseThrow(() -> new AwsError("ServiceNotFoundException", "Service not found."));
        if (!service.active) {
            throw new AwsError("ServiceNotActiveException", "Service was not ACTIVE.");
        }
        JsonNode input = request.input();
        if (input.path("forceNewDeployment").asBoolean() || input.has("taskDefinition")) {
            if (service.hasTaskSets()) {
                throw invalid("Cannot force a new deployment on services with a " + service.spec.controller
                        + " deployment controller.");
            }
            service.deploy(input.has("taskDefinition") ? definition(request) : service.primary().definition);
        }
        if (input.has("desiredCount")) {
            if (service.spec.daemon) {
                throw invalid("The daemon scheduling strategy does not support a desired count for services.");
            }
            service.scale(input.path("desiredCount").asInt());
        }
        return Json.object("service", Views.service(service, false));
    }

    private JsonNode tags(Request request) {
        String[] parts = request.text("resourceArn").split("/", -1);
        Service service = Optional.of(parts)
                .filter(arn -> arn.length == 3 && arn[0].endsWith(":service"))
                .flatMap(arn -> ecs.findCluster(arn[1]).map(cluster -> cluster.services.get(arn[2])))
                .orElseThrow(() -> invalid("The sandbox tags only services, named by their long ARN."));
        request.input()
                .path("tags")
                .forEach(tag ->
                        service.tag(tag.path("key").asText(), tag.path("value").asText()));
        Json.strings(request.input().path("tagKeys")).forEach(service::untag);
        return Json.object("tags", request.action().startsWith("List") ? service.spec.tags.toJson() : null);
    }

    private static <T> JsonNode page(
            Request request,
            String field,
            int defaultSize,
            NavigableMap<String, T> all,
            Predicate<T> filter,
            Function<T, String> arn) {
        int size = request.input().path("maxResults").asInt(defaultSize);
        if (size < 1 || size > 100) {
            throw invalid("maxResults must be between 1 and 100.");
        }
        // A stream over a tail map would first count it, which makes paging quadratic.
        ArrayNode arns = Json.array();
        String last = null;
        for (var entry : all.tailMap(request.text("nextToken"), false).entrySet()) {
            if (filter.test(entry.getValue())) {
                if (arns.size() == size) {
                    return Json.object(field, arns, "nextToken", last);
                }
                arns.add(arn.apply(entry.getValue()));
                last = entry.getKey();
            }
        }
        return Json.object(field, arns);
    }

    private static ObjectNode describe(
            Request request, String field, String resultField, int limit, Function<String, Optional<ObjectNode>> view) {
        List<String> names = Json.strings(request.input().path(field));
        if (names.isEmpty() || names.size() > limit) {
            throw invalid(field + (names.isEmpty() ? " cannot be empty." : " can have at most " + limit + " items."));
        }
        ArrayNode found = Json.array();
        ArrayNode failures = Json.array();
        String kind =
                field.equals("containerInstances") ? "container-instance" : field.substring(0, field.length() - 1);
        String scope = kind.equals("cluster") ? "cluster/" : kind + "/" + clusterName(request) + "/";
        for (String name : names) {
            String arn = name.startsWith("arn:") ? name : request.place().arn("ecs", scope + name);
            view.apply(name)
                    .ifPresentOrElse(found::add, () -> failures.add(Json.object("arn", arn, "reason", "MISSING")));
        }
        return Json.object(resultField, found, "failures", failures);
    }

    private Cluster cluster(Request request) {
        return ecs.findCluster(clusterName(request))
                .orElseThrow(() -> new AwsError("ClusterNotFoundException", "Cluster not found."));
    }

    private Optional<Task> task(Request request, String name) {
        Cluster cluster = cluster(request);
        return ecs.findTask(name).filter(task -> task.cluster() == cluster);
    }

    private Optional<Service> service(Request request, String name) {
        return Optional.ofNullable(cluster(request).services.get(Ecs.lastPart(name)));
    }

    private TaskDefinition definition(Request request) {
        return ecs.findDefinition(request.text("taskDefinition"))
                .orElseThrow(() -> new AwsError("ClientException", "Unable to describe task definition."));
    }

    private static Access inCluster(Request request, String resource) {
        return Access.of(request.name(), resource)
                .with("ecs:cluster", request.place().arn("ecs", "cluster/" + clusterName(request)));
    }

    private static String clusterName(Request request) {
        return Ecs.lastPart(request.input().path("cluster").asText("default"));
    }

    private static boolean wantsTags(Request request) {
        return Json.strings(request.input().path("include")).contains("TAGS");
    }

    private static AwsError invalid(String message) {
        return new AwsError("InvalidParameterException", message);
    }
}
