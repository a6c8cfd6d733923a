package io.leasewatch.sandbox.ssm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.aws.AwsError;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** SendCommand and GetCommandInvocation. Each host runs the document's own script. */
public final class RunCommand {
    /** The state of a host's SSM agent. */
    public enum Agent {
        CURRENT,
        /** Older than 3.3.2746.0: it pastes every parameter into the script. */
        OLD,
        /** Commands are accepted, and time out undelivered. */
        OFFLINE,
        /** Systems Manager does not know the host. */
        UNREGISTERED
    }

    private final Surroundings surroundings;
    private final Programs programs;
    private final Executor threads;
    private final Map<String, Agent> agents = new ConcurrentHashMap<>();
    private final Map<String, Invocation> invocations = new ConcurrentHashMap<>();
    private final Set<String> untagged = ConcurrentHashMap.newKeySet();
    private volatile Function<String, Optional<JsonNode>> documents = name -> Optional.empty();
    private Duration skipped = Duration.ZERO;

    RunCommand(Surroundings surroundings, Programs programs, Executor threads) {
        this.surroundings = surroundings;
        this.programs = programs;
        this.threads = threads;
    }

    /** Takes the Content of an AWS::SSM::Document. */
    public void deploy(String name, JsonNode content) {
        findDocumentsIn(wanted -> wanted.equals(name) ? Optional.of(content) : Optional.empty());
    }

    /** Adds a place to look for a document's Content by its name, ahead of the earlier ones. */
    public synchronized void findDocumentsIn(Function<String, Optional<JsonNode>> place) {
        var earlier = documents;
        documents = name -> place.apply(name).or(() -> earlier.apply(name));
    }

    /** Hosts have a current agent until told otherwise. It applies to commands sent from now on. */
    public void agent(String instanceId, Agent agent) {
        agents.put(instanceId, agent);
    }

    /** Hosts are tagged {@code leasewatch=true} until told otherwise. */
    public void untag(String instanceId) {
        untagged.add(instanceId);
    }

    boolean isTagged(String instanceId) {
        return !untagged.contains(instanceId);
    }

    /** Moves on the clock that delivery timeouts go by. */
    public synchronized void skip(Duration time) {
        skipped = skipped.plus(time);
    }

    public ObjectNode sendCommand(JsonNode request) {
        Document document = documents
                .apply(request.path("DocumentName").asText())
                .map(Document::new)
                .orElseThrow(() -> new AwsError("InvalidDocument", "The specified SSM document doesn't exist."));
        int deliverySeconds = request.path("TimeoutSeconds").asInt(3600);
        JsonNode hosts = request.path("InstanceIds");
        if (deliverySeconds < 30 || request.path("Comment").asText().length() > 100 || hosts.size() > 50) {
            throw new AwsError("ValidationException", "TimeoutSeconds, Comment or InstanceIds is out of range.");
        }
        for (JsonNode host : hosts) {
            if (!host.asText().matches("i-(\\w{8}|\\w{17})|mi-\\w{17}")) {
                throw new AwsError("ValidationException", "Value at 'instanceIds' failed to satisfy its pattern.");
            }
            if (agents.get(host.asText()) == Agent.UNREGISTERED) {
                throw new AwsError("InvalidInstanceId", "Instances not in a valid state for account.");
            }
        }
        String id = UUID.randomUUID().toString();
        for (JsonNode host : hosts) {
            Agent agent = agents.getOrDefault(host.asText(), Agent.CURRENT);
            Document.Step step = document.bind(request.path("Parameters"), agent != Agent.OLD);
            var invocation = new Invocation(step, now().plusSeconds(deliverySeconds));
            String key = id + "." + host.asText();
            invocations.put(key, invocation);
            if (agent != Agent.OFFLINE) {
                threads.execute(() ->
                        invocation.run(programs.scratch(key), programs.hostPath(), surroundings.onHost(host.asText())));
            }
        }
        return Json.object().set("Command", Json.object().put("CommandId", id).put("Status", "Pending"));
    }

    public ObjectNode getCommandInvocation(JsonNode request) {
        String id = request.path("CommandId").asText();
        String host = request.path("InstanceId").asText();
        Invocation invocation = invocations.get(id + "." + host);
        if (invocation == null) {
            throw new AwsError("InvocationDoesNotExist", "");
        }
        return invocation.describe(now()).put("CommandId", id).put("InstanceId", host);
    }

    private synchronized Instant now() {
        return Instant.now().plus(skipped);
    }
}
