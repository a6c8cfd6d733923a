package io.leasewatch.sandbox.ssm;

import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.aws.Account;
import io.leasewatch.sandbox.aws.Gateway;
import io.leasewatch.sandbox.aws.Reply;
import io.leasewatch.sandbox.aws.Request;
import io.leasewatch.sandbox.ecs.Ecs;
import io.leasewatch.sandbox.iam.Access;
import io.leasewatch.sandbox.process.Processes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Both ways into a container. Nothing is started or unpacked until a command is sent. */
public final class SystemsManager implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "ssm-agent");
        thread.setDaemon(true);
        return thread;
    });
    private final RunCommand runCommand;
    private final Exec exec;
    private final Path directory;

    /** Keeps its files under {@code directory}, and deletes that on close. */
    public SystemsManager(Surroundings surroundings, Path directory) {
        this.directory = directory;
        var programs = new Programs(directory);
        this.runCommand = new RunCommand(surroundings, programs, threads);
        this.exec = new Exec(surroundings, programs, threads);
    }

    /** Serves both routes through the gateway, for the containers of this ECS. */
    public static SystemsManager of(Processes processes, Gateway gateway, Ecs ecs) {
        var ssm = new SystemsManager(new EcsSurroundings(ecs, gateway), processes.directory("ssm"));
        processes.onClose(ssm::close);
        ssm.serve(gateway);
        return ssm;
    }

    /** Takes over the four actions, with the rights that AWS's service authorization reference gives for each. */
    public void serve(Gateway gateway) {
        gateway.handle("ssm:SendCommand", this::toSend, request -> Reply.ok(runCommand.sendCommand(request.input())));
        gateway.handle(
                "ssm:GetCommandInvocation",
                request -> List.of(Access.of(request.name(), "*")),
                request -> Reply.ok(runCommand.getCommandInvocation(request.input())));
        gateway.handle(
                "ecs:ExecuteCommand",
                SystemsManager::toExecute,
                request -> Reply.ok(exec.executeCommand(request.input())));
        gateway.handle(
                "ssm:TerminateSession",
                request ->
                        List.of(Access.of(request.name(), Account.arn("ssm", "session/" + request.text("SessionId")))),
                request -> Reply.ok(exec.terminateSession(request.input())));
    }

    public RunCommand runCommand() {
        return runCommand;
    }

    public Exec exec() {
        return exec;
    }

    @Override
    public void close() {
        try {
            exec.stop();
            threads.shutdownNow();
            threads.awaitTermination(5, TimeUnit.SECONDS);
            Directories.delete(directory);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private List<Access> toSend(Request request) {
        List<Access> needs = new ArrayList<>();
        needs.add(Access.of(request.name(), Account.arn("ssm", "document/" + request.text("DocumentName"))));
        for (String host : Json.strings(request.input().path("InstanceIds"))) {
            Access access = Access.of(
                    request.name(),
                    host.startsWith("mi-")
                            ? Account.arn("ssm", "managed-instance/" + host)
                            : Account.arn("ec2", "instance/" + host));
            needs.add(runCommand.isTagged(host) ? access.with("ssm:resourceTag/leasewatch", "true") : access);
        }
        return needs;
    }

    private static List<Access> toExecute(Request request) {
        String name = request.text("cluster").replaceFirst(".*/", "");
        String cluster = Account.arn("ecs", "cluster/" + name);
        String task =
                Account.arn("ecs", "task/" + name + "/" + request.text("task").replaceFirst(".*/", ""));
        return Stream.of(cluster, task)
                .map(resource -> Access.of(request.name(), resource).with("ecs:cluster", cluster))
                .toList();
    }
}
