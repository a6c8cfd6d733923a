package io.leasewatch.sandbox.ssm;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Json;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.UUID;

/** A binary message of the data channel, read and written in place by its offsets. */
final class Message {
    private static final int TYPE = 4;
    private static final int SCHEMA = 36;
    private static final int CREATED = 40;
    private static final int SEQUENCE = 48;
    private static final int FLAGS = 56;
    private static final int ID_LOW = 64;
    private static final int ID_HIGH = 72;
    private static final int DIGEST = 80;
    private static final int PAYLOAD_TYPE = 112;
    private static final int PAYLOAD_LENGTH = 116;
    private static final int PAYLOAD = 120;

    private final ByteBuffer bytes;

    private Message(ByteBuffer bytes) {
        this.bytes = bytes;
    }

    static Message of(String type, long sequence, long flags, int payloadType, byte[] payload) {
        UUID id = UUID.randomUUID();
        return new Message(ByteBuffer.allocate(PAYLOAD + payload.length)
                .putInt(0, PAYLOAD_LENGTH)
                .put(TYPE, "%-32s".formatted(type).getBytes(US_ASCII))
                .putInt(SCHEMA, 1)
                .putLong(CREATED, System.currentTimeMillis())
                .putLong(SEQUENCE, sequence)
                .putLong(FLAGS, flags)
                .putLong(ID_LOW, id.getLeastSignificantBits())
                .putLong(ID_HIGH, id.getMostSignificantBits())
                .put(DIGEST, sha256(payload))
                .putInt(PAYLOAD_TYPE, payloadType)
                .putInt(PAYLOAD_LENGTH, payload.length)
                .put(PAYLOAD, payload));
    }

    /** Throws on any flaw: a lenient server would hide a client's mistakes. */
    static Message parse(ByteBuffer received) {
        var message = new Message(
                ByteBuffer.allocate(received.remaining()).put(received).flip());
        ByteBuffer bytes = message.bytes;
        if (bytes.limit() < PAYLOAD
                || bytes.getInt(0) != PAYLOAD_LENGTH
                || bytes.getInt(SCHEMA) != 1
                || bytes.getLong(CREATED) == 0
                || bytes.getInt(PAYLOAD_LENGTH) != bytes.limit() - PAYLOAD
                || !Arrays.equals(message.range(DIGEST, PAYLOAD_TYPE), sha256(message.payload()))) {
            throw new IllegalArgumentException("malformed message");
        }
        return message;
    }

    String type() {
        return new String(range(TYPE, SCHEMA), US_ASCII).trim();
    }

    long sequence() {
        return bytes.getLong(SEQUENCE);
    }

    String id() {
        return new UUID(bytes.getLong(ID_HIGH), bytes.getLong(ID_LOW)).toString();
    }

    int payloadType() {
        return bytes.getInt(PAYLOAD_TYPE);
    }

    byte[] payload() {
        return range(PAYLOAD, bytes.limit());
    }

    JsonNode json() {
        return Json.parse(new String(payload(), UTF_8));
    }

    static byte[] bytes(JsonNode json) {
        return json.toString().getBytes(UTF_8);
    }

    byte[] wire() {
        return range(0, bytes.limit());
    }

    private byte[] range(int from, int to) {
        byte[] part = new byte[to - from];
        bytes.get(from, part);
        return part;
    }

    static byte[] sha256(byte[] data) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(data);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
