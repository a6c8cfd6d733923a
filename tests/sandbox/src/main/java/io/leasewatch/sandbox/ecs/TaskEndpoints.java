package io.leasewatch.sandbox.ecs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.aws.Account;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.process.Server;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What ECS serves inside a task: the metadata endpoint, version 4, and the task role's credentials. */
final class TaskEndpoints {
    private static final Pattern METADATA = Pattern.compile("/v4/([^/]+)(/task)?/?");
    private static final String CREDENTIALS = "/v2/credentials/";

    private final Ecs ecs;
    private final String url;

    TaskEndpoints(Ecs ecs) {
        this.ecs = ecs;
        url = ecs.processes.serve("task-endpoints", this::serve).url();
    }

    String metadataUri(Container container) {
        return url + "/v4/" + container.runtimeId();
    }

    String credentialsUri(Task task) {
        return url + CREDENTIALS + task.id();
    }

    private void serve(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        Matcher metadata = METADATA.matcher(path);
        Optional<ObjectNode> found = Optional.empty();
        if (metadata.matches()) {
            found = ecs.findContainer(metadata.group(1))
                    .map(c -> metadata.group(2) == null ? container(c) : task(c.task()));
        } else if (path.startsWith(CREDENTIALS)) {
            found = ecs.findTask(path).map(TaskEndpoints::credentials);
        }
        Server.reply(
                exchange,
                found.isPresent() ? 200 : 404,
                Map.of("content-type", "application/json"),
                found.map(JsonNode::toString).orElse("\"Not found\""));
    }

    private static ObjectNode credentials(Task task) {
        Caller caller = task.caller();
        return Json.object(
                "RoleArn", task.definition().roleArn().orElseThrow(),
                "AccessKeyId", caller.accessKey(),
                "SecretAccessKey", caller.secretKey(),
                "Token", caller.sessionToken(),
                "Expiration",
                        Instant.ofEpochSecond(Instant.now().getEpochSecond() + 6 * 3600)
                                .toString());
    }

    private static ObjectNode task(Task task) {
        return Json.object(
                // Fargate gives the cluster's ARN, and the agent on a host its name.
                "Cluster",
                task.host().isPresent() ? task.cluster().name() : task.cluster().arn(),
                "TaskARN",
                task.arn(),
                "Family",
                task.definition().family(),
                "Revision",
                "" + task.definition().revision(),
                "ServiceName",
                task.service().map(Service::name).orElse(null),
                "DesiredStatus",
                task.isWanted() ? "RUNNING" : "STOPPED",
                "KnownStatus",
                task.lastStatus(),
                "AvailabilityZone",
                Account.REGION + "a",
                "LaunchType",
                task.spec.launchType,
                "Containers",
                task.containers().stream().map(TaskEndpoints::container).toList());
    }

    private static ObjectNode container(Container container) {
        return Json.object(
                "DockerId", container.runtimeId(),
                "Name", container.name(),
                "DockerName", container.name(),
                "Image", container.definition().path("image"),
                "Labels", container.labels(),
                "DesiredStatus", container.task().isWanted() ? "RUNNING" : "STOPPED",
                "KnownStatus", container.lastStatus(),
                "CreatedAt", container.task().createdAt().toString(),
                "Type", "NORMAL",
                "ContainerARN", container.arn(),
                "RestartCount", container.restarts());
    }
}
