package io.leasewatch.sandbox.ssm;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.aws.Account;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.aws.Gateway;
import io.leasewatch.sandbox.ecs.Container;
import io.leasewatch.sandbox.ecs.Ecs;
import io.leasewatch.sandbox.ecs.Host;
import io.leasewatch.sandbox.ecs.Task;
import io.leasewatch.sandbox.iam.Access;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The sandbox's own ECS and gateway. A bare task has no process, so there is nothing in it to reach. */
record EcsSurroundings(Ecs ecs, Gateway gateway) implements Surroundings {
    @Override
    public List<Reachable> inTask(String task) {
        return reachable(ecs.findTask(task).stream());
    }

    @Override
    public List<Reachable> onHost(String instanceId) {
        // A container instance's ARN ends in its cluster's name and its own id.
        return reachable(ecs.findHost(instanceId).stream()
                .flatMap(host -> ecs.findCluster(host.arn().replaceFirst("/[^/]*$", "")).stream()
                        .flatMap(cluster -> cluster.tasks().stream())
                        .filter(task -> task.host().equals(Optional.of(host)))));
    }

    @Override
    public Optional<String> secretKey(String accessKeyId, String sessionId) {
        Caller caller = gateway.identities().caller(accessKeyId);
        Access attach = Access.of("ssmmessages:OpenDataChannel", Account.arn("ssm", "session/" + sessionId));
        return gateway.identities().authorize(caller, attach) ? Optional.of(caller.secretKey()) : Optional.empty();
    }

    @Override
    public JsonNode decrypt(JsonNode request) {
        return gateway.admin("kms:Decrypt", request).json();
    }

    private static List<Reachable> reachable(Stream<Task> tasks) {
        return tasks.flatMap(task -> task.containers().stream())
                .flatMap(container -> container.process().map(first -> reachable(container, first)).stream())
                .toList();
    }

    private static Reachable reachable(Container container, ProcessHandle first) {
        Task task = container.task();
        return new Reachable(
                task.cluster().name(),
                task.arn(),
                container.name(),
                container.runtimeId(),
                task.host().map(Host::instanceId).orElse(null),
                task.execEnabled() && task.execAgentStatus().equals("RUNNING"),
                first.pid(),
                container.environment());
    }
}
