package io.leasewatch.sandbox.ssm;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Json;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import org.java_websocket.WebSocket;
import org.java_websocket.enums.Opcode;
import org.java_websocket.exceptions.WebsocketNotConnectedException;
import org.jspecify.annotations.Nullable;

/** The agent's end of a data channel: numbering, acknowledgements and resending, with the faults of a bad day. */
final class Link {
    private static final Duration ATTACH_WAIT = Duration.ofSeconds(30);
    private static final Duration LAST_ACKNOWLEDGEMENTS = Duration.ofSeconds(2);

    private final Set<ExecFault> faults;
    private final Consumer<Message> input;
    private final Map<Long, Message> unacknowledged = new TreeMap<>();
    private final Map<Long, Message> early = new HashMap<>();
    private final Set<Long> lostOnce = new HashSet<>();
    private @Nullable WebSocket client;
    private long nextOut;
    private long nextIn;

    /** The client's messages go to {@code input} once each, in order. */
    Link(Set<ExecFault> faults, Consumer<Message> input) {
        this.faults = faults;
        this.input = input;
    }

    /** False if the token has been used before. */
    synchronized boolean attach(WebSocket socket) {
        if (client != null) {
            return false;
        }
        client = socket;
        unacknowledged.values().forEach(this::transmitFirst);
        notifyAll();
        return true;
    }

    synchronized void send(int payloadType, byte[] payload) {
        Message message = Message.of("output_stream_data", nextOut, nextOut == 0 ? 1 : 0, payloadType, payload);
        unacknowledged.put(nextOut++, message);
        transmitFirst(message);
    }

    synchronized void resend() {
        unacknowledged.values().forEach(this::transmit);
    }

    synchronized void receive(Message message) {
        if (message.type().equals("acknowledge")) {
            JsonNode said = message.json();
            Message sent = unacknowledged.get(
                    said.path("AcknowledgedMessageSequenceNumber").asLong(-1));
            if (sent != null
                    && sent.id().equals(said.path("AcknowledgedMessageId").asText())) {
                unacknowledged.remove(sent.sequence());
                notifyAll();
            }
        } else if (message.type().equals("input_stream_data")
                && !(faults.contains(ExecFault.LOST_INPUT) && lostOnce.add(message.sequence()))) {
            JsonNode receipt = Json.object()
                    .put("AcknowledgedMessageType", message.type())
                    .put("AcknowledgedMessageId", message.id())
                    .put("AcknowledgedMessageSequenceNumber", message.sequence())
                    .put("IsSequentialMessage", true);
            transmit(Message.of("acknowledge", 0, 3, 0, Message.bytes(receipt)));
            early.put(message.sequence(), message);
            for (Message due = early.remove(nextIn); due != null; due = early.remove(nextIn)) {
                nextIn++;
                input.accept(due);
            }
        }
    }

    /** Gives the client a little time to take the last output. */
    synchronized void drain() throws InterruptedException {
        Instant giveUp = Instant.now().plus(ATTACH_WAIT);
        while (client == null && Instant.now().isBefore(giveUp)) {
            wait(100);
        }
        resend();
        giveUp = Instant.now().plus(LAST_ACKNOWLEDGEMENTS);
        while (!unacknowledged.isEmpty() && Instant.now().isBefore(giveUp)) {
            wait(100);
        }
    }

    synchronized int unacknowledged() {
        return unacknowledged.size();
    }

    synchronized void close(String sessionId, String error) {
        JsonNode farewell = Json.object()
                .put("MessageId", UUID.randomUUID().toString())
                .put("CreatedDate", Instant.now().toString())
                .put("DestinationId", "")
                .put("SessionId", sessionId)
                .put("MessageType", "channel_closed")
                .put("SchemaVersion", 1)
                .put("Output", error.isEmpty() ? "" : "\n----------ERROR-------\n" + error);
        transmit(Message.of("channel_closed", 0, 3, 0, Message.bytes(farewell)));
    }

    private void transmitFirst(Message message) {
        if (!faults.contains(ExecFault.REORDERING) || message.sequence() % 2 == 1) {
            transmit(message);
        }
    }

    private void transmit(Message message) {
        if (client == null) {
            return;
        }
        byte[] wire = message.wire();
        int half = wire.length / 2;
        try {
            for (int copies = faults.contains(ExecFault.REPEATS) ? 2 : 1; copies > 0; copies--) {
                if (faults.contains(ExecFault.SPLIT_FRAMES)) {
                    client.sendFragmentedFrame(
                            Opcode.BINARY, ByteBuffer.wrap(wire, 0, half).slice(), false);
                    client.sendFragmentedFrame(
                            Opcode.BINARY,
                            ByteBuffer.wrap(wire, half, wire.length - half).slice(),
                            true);
                } else {
                    client.send(wire);
                }
            }
        } catch (WebsocketNotConnectedException ignored) {
            // A session goes on without its client.
        }
    }
}
