package io.leasewatch.sandbox.ssm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.aws.AwsError;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.java_websocket.handshake.ClientHandshake;
import org.jspecify.annotations.Nullable;

/** ExecuteCommand and TerminateSession. Settings apply to the sessions that start after them. */
public final class Exec {
    private static final int SESSIONS_PER_CONTAINER = 2;
    private static final long RESEND_MILLIS = 200;

    private final Surroundings surroundings;
    private final Programs programs;
    private final Executor threads;
    private final Map<String, ExecSession> sessions = new ConcurrentHashMap<>();
    private final Map<String, String> keysByCluster = new ConcurrentHashMap<>();
    private final Map<String, Set<ExecFault>> faultsByTask = new ConcurrentHashMap<>();
    private ExecSession.Settings settings = new ExecSession.Settings(false, null, Set.of());
    private volatile boolean admitsUnsigned;
    private @Nullable Relay relay;

    Exec(Surroundings surroundings, Programs programs, Executor threads) {
        this.surroundings = surroundings;
        this.programs = programs;
        this.threads = threads;
    }

    /** Whether agents shake hands even without a key. At first they don't. */
    public synchronized void handshake(boolean always) {
        settings = new ExecSession.Settings(always, settings.kmsKeyId(), settings.faults());
    }

    /** The clusters' KMS key for Exec, or none. */
    public synchronized void encryptWith(@Nullable String kmsKeyId) {
        settings = new ExecSession.Settings(settings.handshake(), kmsKeyId, settings.faults());
    }

    /** Replaces the faults. With none, all is well again. */
    public synchronized void faults(ExecFault... faults) {
        settings = new ExecSession.Settings(settings.handshake(), settings.kmsKeyId(), Set.of(faults));
    }

    /** One cluster's key, which wins over the general one. */
    public void encryptCluster(String cluster, String kmsKeyId) {
        keysByCluster.put(cluster, kmsKeyId);
    }

    /** Replaces one task's faults, which win over the general ones. */
    public void faultsIn(String taskArn, ExecFault... faults) {
        faultsByTask.put(taskArn, Set.of(faults));
    }

    /** For AWS's client before 1.2.764.0, which does not sign. A wrong signature is still refused. */
    public void admitUnsignedClients(boolean admit) {
        admitsUnsigned = admit;
    }

    public long openSessions() {
        return sessions.values().stream().filter(ExecSession::isOpen).count();
    }

    /** How many of the agents' messages no client has acknowledged. */
    public int unacknowledged() {
        return sessions.values().stream()
                .mapToInt(session -> session.link().unacknowledged())
                .sum();
    }

    public ObjectNode executeCommand(JsonNode request) {
        if (!request.path("interactive").asBoolean()) {
            throw new AwsError("InvalidParameterException", "Interactive is the only mode supported currently.");
        }
        Reachable container = find(request);
        ExecSession session = admit(container);
        String url = relay().streamUrl(session.id());
        threads.execute(() -> session.run(request.path("command").asText(), programs, surroundings));
        threads.execute(() -> resendWhileOpen(session));
        ObjectNode response = Json.object()
                .put("clusterArn", container.taskArn().replaceFirst(":task/.*", ":cluster/" + container.cluster()))
                .put("taskArn", container.taskArn())
                .put("containerName", container.name())
                .put("interactive", true);
        response.putObject("session")
                .put("sessionId", session.id())
                .put("streamUrl", url)
                .put("tokenValue", session.token());
        return response;
    }

    public ObjectNode terminateSession(JsonNode request) {
        String id = request.path("SessionId").asText();
        ExecSession session = sessions.get(id);
        if (session != null) {
            session.end("");
        }
        return Json.object().put("SessionId", id);
    }

    synchronized void stop() throws InterruptedException {
        sessions.values().forEach(session -> session.end(""));
        if (relay != null) {
            relay.stop(100);
        }
    }

    private Reachable find(JsonNode request) {
        String cluster = request.path("cluster").asText("default");
        String task = request.path("task").asText();
        List<Reachable> found = surroundings.inTask(task).stream()
                .filter(container -> cluster.equals(container.cluster()) || cluster.endsWith("/" + container.cluster()))
                .filter(container ->
                        request.path("container").asText(container.name()).equals(container.name()))
                .toList();
        if (found.size() != 1 || !found.get(0).execEnabled()) {
            throw new AwsError(
                    "InvalidParameterException",
                    "The execute command failed because execute command was not enabled when the task was run or the"
                            + " execute command agent isn't running.");
        }
        return found.get(0);
    }

    private synchronized ExecSession admit(Reachable container) {
        long open = sessions.values().stream()
                .filter(session -> session.isOpen() && session.isIn(container))
                .count();
        var own = new ExecSession.Settings(
                settings.handshake(),
                keysByCluster.getOrDefault(container.cluster(), settings.kmsKeyId()),
                faultsByTask.getOrDefault(container.taskArn(), settings.faults()));
        if (open >= SESSIONS_PER_CONTAINER || own.faults().contains(ExecFault.NOT_CONNECTED)) {
            throw new AwsError("TargetNotConnectedException", "The execute command failed due to an internal error.");
        }
        var session = new ExecSession(container, own);
        sessions.put(session.id(), session);
        return session;
    }

    private synchronized Relay relay() {
        if (relay == null) {
            relay = new Relay(sessions, this::admits);
            relay.start();
        }
        return relay;
    }

    private boolean admits(ClientHandshake upgrade) {
        return upgrade.hasFieldValue("Authorization") ? UpgradeSignature.holds(upgrade, surroundings) : admitsUnsigned;
    }

    private static void resendWhileOpen(ExecSession session) {
        try {
            while (session.isOpen()) {
                Thread.sleep(RESEND_MILLIS);
                session.link().resend();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
