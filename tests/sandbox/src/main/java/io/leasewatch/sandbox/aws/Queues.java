package io.leasewatch.sandbox.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * SQS as moto has it, with what moto lacks: each message bears its real sender, and a long poll waits here, for the
 * moment that a message is due, without holding moto up.
 */
public final class Queues {
    private static final Pattern MESSAGE_ID = Pattern.compile("(?:<MessageId>|\"MessageId\": ?\")([0-9a-f-]+)");
    /** Keeps a look from coming just before moto's own clock reaches the time. */
    private static final Duration MARGIN = Duration.ofMillis(5);

    private final Moto moto;
    private final String endpoint;
    private final String account;
    private final Map<String, String> senders = new ConcurrentHashMap<>();
    private final Map<String, JsonNode> attributes = new ConcurrentHashMap<>();
    private final Map<String, NavigableSet<Instant>> due = new HashMap<>();

    Queues(Moto moto, String endpoint, String account) {
        this.account = account;
        this.moto = moto;
        this.endpoint = endpoint;
    }

    /** The URL of a queue with this name. */
    public String url(String name) {
        return endpoint + "/" + account + "/" + name;
    }

    /**
     * Waits until a message may have become visible since the caller began its last look. Every waiter hears of it, so
     * one that gives up takes nothing from the rest. Returns false on a timeout or an interrupt.
     */
    public synchronized boolean awaitMessage(String queue, Instant lastLook, Duration patience) {
        Instant end = Instant.now().plus(patience);
        NavigableSet<Instant> times =
                due.computeIfAbsent(queue, name -> new TreeSet<>()).tailSet(lastLook, true);
        try {
            for (Instant now = Instant.now(); now.isBefore(end); now = Instant.now()) {
                if (!times.isEmpty() && !times.first().isAfter(now)) {
                    return true;
                }
                Instant next = times.isEmpty() || times.first().isAfter(end) ? end : times.first();
                wait(Duration.between(now, next).toMillis() + 1);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return false;
    }

    static String nameIn(Request request) {
        String url = request.input()
                .path("QueueUrl")
                .asText(request.input().path("QueueName").asText(request.path()));
        return url.substring(url.lastIndexOf('/') + 1);
    }

    Reply handle(Request request) {
        String queue = nameIn(request);
        return switch (request.action()) {
            case "SendMessage", "SendMessageBatch" -> send(queue, request);
            case "ReceiveMessage" -> receive(queue, request);
            case "ChangeMessageVisibility", "ChangeMessageVisibilityBatch" -> {
                Reply reply = moto.handle(request);
                entries(request)
                        .forEach(entry ->
                                expect(queue, entry.path("VisibilityTimeout").asInt()));
                yield reply;
            }
            case "CreateQueue", "GetQueueUrl", "ListQueues" -> {
                attributes.putIfAbsent(queue, request.input().path("Attributes"));
                Reply reply = moto.handle(request);
                yield reply.withBody(reply.body().replace(moto.url(), endpoint));
            }
            default -> moto.handle(request);
        };
    }

    private Reply send(String queue, Request request) {
        Reply reply;
        synchronized (moto) { // Nobody may receive it before its sender is noted.
            reply = moto.handle(request);
            MESSAGE_ID
                    .matcher(reply.body())
                    .results()
                    .forEach(id -> senders.put(id.group(1), request.caller().userId()));
        }
        entries(request)
                .forEach(entry -> expect(queue, entry.path("DelaySeconds").asInt(setting(queue, "DelaySeconds", 0))));
        return reply;
    }

    private Reply receive(String queue, Request request) {
        if (request.isQuery()) {
            throw new AwsError("InvalidAction", "The sandbox serves ReceiveMessage in the JSON protocol only.");
        }
        Instant end = Instant.now()
                .plusSeconds(request.input().path("WaitTimeSeconds").asInt());
        Request once = request.withInput(request.input().<ObjectNode>deepCopy().put("WaitTimeSeconds", 0));
        Instant look;
        Reply reply;
        do {
            look = Instant.now();
            reply = moto.handle(once);
        } while (reply.succeeded()
                && reply.json().path("Messages").isEmpty()
                && awaitMessage(queue, look, Duration.between(Instant.now(), end)));
        if (!reply.succeeded() || reply.json().path("Messages").isEmpty()) {
            return reply;
        }
        JsonNode output = reply.json();
        for (JsonNode message : output.path("Messages")) {
            String sender = senders.get(message.path("MessageId").asText());
            if (sender != null && message.path("Attributes") instanceof ObjectNode stamps && stamps.has("SenderId")) {
                stamps.put("SenderId", sender);
            }
        }
        expect(queue, request.input().path("VisibilityTimeout").asInt(setting(queue, "VisibilityTimeout", 30)));
        return reply.withBody(output.toString());
    }

    private int setting(String queue, String name, int otherwise) {
        return attributes
                .getOrDefault(queue, MissingNode.getInstance())
                .path(name)
                .asInt(otherwise);
    }

    private static Stream<JsonNode> entries(Request request) {
        return request.input().has("Entries")
                ? request.input().path("Entries").valueStream()
                : Stream.of(request.input());
    }

    private synchronized void expect(String queue, int seconds) {
        due.computeIfAbsent(queue, name -> new TreeSet<>())
                .add(Instant.now().plusSeconds(seconds).plus(MARGIN));
        notifyAll();
    }
}
