package io.leasewatch.adapters.ssm.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/** One session's output, in order and in the clear. For one thread, which keeps the protocol going by reading. */
public final class DataChannel implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration FIRST_RESEND = Duration.ofMillis(200);
    private static final Duration SLOWEST_RESEND = Duration.ofSeconds(1);

    private static final int STDOUT = 1;
    private static final int HANDSHAKE_REQUEST = 5;
    private static final int HANDSHAKE_RESPONSE = 6;
    private static final int CHALLENGE = 8;
    private static final int CHALLENGE_RESPONSE = 9;
    private static final int STDERR = 11;

    private final Wire wire;
    private final Handshake handshake;
    private final Inbox inbox = new Inbox();
    private final Map<Long, Frame> unacknowledged = new TreeMap<>();
    private long nextSequence;
    private Duration resendAfter = FIRST_RESEND;
    private long lastSent;
    private boolean closed;
    private String farewell = "";

    DataChannel(Wire wire, String token, DataKeys keys) {
        this.wire = wire;
        this.handshake = new Handshake(keys);
        wire.send(JSON.createObjectNode()
                .put("MessageSchemaVersion", "1.0")
                .put("RequestId", UUID.randomUUID().toString())
                .put("TokenValue", token)
                .put("ClientId", UUID.randomUUID().toString())
                .put("ClientVersion", Handshake.CLIENT_VERSION)
                .toString());
    }

    /** Waits at most {@code wait}, and returns any new output. No output does not mean that there will be none. */
    public byte[] read(Duration wait) throws ChannelException {
        resendIfDue();
        var output = new ByteArrayOutputStream();
        Optional<Frame> received = wire.receive(shorter(wait, FIRST_RESEND));
        if (received.isPresent()) {
            Frame frame = received.get();
            switch (frame.type()) {
                case Frame.OUTPUT -> receive(frame, output);
                case Frame.ACKNOWLEDGE ->
                    unacknowledged.remove(json(frame)
                            .path("AcknowledgedMessageSequenceNumber")
                            .asLong(-1));
                case Frame.CLOSED -> end(frame);
                default -> {
                    // Such as pause_publication, which AWS's client ignores too.
                }
            }
        }
        return output.toByteArray();
    }

    /** Whether the agent has ended the session. */
    public boolean closed() {
        return closed;
    }

    /** Whether the agent's last words were that the program could not be started. */
    public boolean couldNotStart() {
        return farewell.contains("Unable to start command") || farewell.contains("Unable to start shell");
    }

    @Override
    public void close() {
        wire.close();
    }

    private void end(Frame frame) throws ChannelException {
        closed = true;
        farewell = json(frame).path("Output").asText("");
        if (farewell.contains("error while initiating handshake")) {
            throw ChannelException.handshakeFailed(
                    "the agent gave up the handshake; check that the task role may kms:Decrypt with the Exec key");
        }
    }

    private void receive(Frame frame, ByteArrayOutputStream output) throws ChannelException {
        if (!inbox.hasRoomFor(frame)) {
            return;
        }
        // A repeat is acknowledged again: it means that the first acknowledgement was lost.
        wire.send(Frame.acknowledgement(bytes(JSON.createObjectNode()
                .put("AcknowledgedMessageType", frame.type())
                .put("AcknowledgedMessageId", frame.id().toString())
                .put("AcknowledgedMessageSequenceNumber", frame.sequence())
                .put("IsSequentialMessage", true))));
        for (Frame due : inbox.accept(frame)) {
            switch (due.payloadType()) {
                case STDOUT, STDERR ->
                    output.writeBytes(handshake.reveal(due.payload().asByteArray()));
                case HANDSHAKE_REQUEST -> shakeHands(due);
                case CHALLENGE -> send(CHALLENGE_RESPONSE, handshake.answerChallenge(json(due)));
                default -> {
                    // The rest, such as the handshake's completion, need only the acknowledgement.
                }
            }
        }
    }

    private void shakeHands(Frame request) throws ChannelException {
        send(HANDSHAKE_RESPONSE, handshake.answer(json(request)));
        Optional<String> refusal = handshake.refusal();
        if (refusal.isPresent()) {
            throw ChannelException.handshakeFailed(refusal.get());
        }
    }

    private void send(int payloadType, JsonNode payload) {
        Frame frame = Frame.input(nextSequence++, payloadType, bytes(payload));
        unacknowledged.put(frame.sequence(), frame);
        wire.send(frame);
        lastSent = System.nanoTime();
        resendAfter = FIRST_RESEND;
    }

    private void resendIfDue() {
        if (!unacknowledged.isEmpty() && System.nanoTime() - lastSent >= resendAfter.toNanos()) {
            unacknowledged.values().forEach(wire::send);
            lastSent = System.nanoTime();
            resendAfter = shorter(resendAfter.multipliedBy(2), SLOWEST_RESEND);
        }
    }

    private static Duration shorter(Duration one, Duration other) {
        return one.compareTo(other) < 0 ? one : other;
    }

    private static byte[] bytes(JsonNode json) {
        return json.toString().getBytes(UTF_8);
    }

    private static JsonNode json(Frame frame) throws ChannelException {
        try {
            return JSON.readTree(frame.payload().asByteArray());
        } catch (IOException unreadable) {
            throw ChannelException.broken("the agent sent a message that could not be read");
        }
    }
}
