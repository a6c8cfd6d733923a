package io.leasewatch.adapters.ssm.channel;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import software.amazon.awssdk.core.SdkBytes;

/** One binary message of the data channel. */
record Frame(String type, long createdMillis, long sequence, long flags, UUID id, int payloadType, SdkBytes payload) {
    static final String OUTPUT = "output_stream_data";
    static final String INPUT = "input_stream_data";
    static final String ACKNOWLEDGE = "acknowledge";
    static final String CLOSED = "channel_closed";

    /** As the first field states it, which leaves out the payload's length. */
    private static final int HEADER_BYTES = 116;

    private static final int TYPE_BYTES = 32;
    private static final int DIGEST_BYTES = 32;
    private static final int SCHEMA_VERSION = 1;
    private static final long FIRST_AND_LAST = 3;

    static Frame input(long sequence, int payloadType, byte[] payload) {
        return now(INPUT, sequence, 0, payloadType, payload);
    }

    static Frame acknowledgement(byte[] payload) {
        return now(ACKNOWLEDGE, 0, FIRST_AND_LAST, 0, payload);
    }

    private static Frame now(String type, long sequence, long flags, int payloadType, byte[] payload) {
        long millis = System.currentTimeMillis();
        return new Frame(
                type, millis, sequence, flags, UUID.randomUUID(), payloadType, SdkBytes.fromByteArray(payload));
    }

    byte[] encode() {
        byte[] body = payload.asByteArray();
        return ByteBuffer.allocate(HEADER_BYTES + Integer.BYTES + body.length)
                .putInt(HEADER_BYTES)
                .put((type + " ".repeat(TYPE_BYTES - type.length())).getBytes(US_ASCII))
                .putInt(SCHEMA_VERSION)
                .putLong(createdMillis)
                .putLong(sequence)
                .putLong(flags)
                .putLong(id.getLeastSignificantBits())
                .putLong(id.getMostSignificantBits())
                .put(sha256(body))
                .putInt(payloadType)
                .putInt(body.length)
                .put(body)
                .array();
    }

    /** Empty if the message is damaged. It then goes unacknowledged, and the agent sends it again. */
    static Optional<Frame> decode(byte[] message) {
        if (message.length < HEADER_BYTES) {
            return Optional.empty();
        }
        ByteBuffer in = ByteBuffer.wrap(message);
        int headerBytes = in.getInt();
        // The relay's own messages can have a shorter header, with no payload type.
        if (headerBytes < HEADER_BYTES - Integer.BYTES || headerBytes > message.length - Integer.BYTES) {
            return Optional.empty();
        }
        String type = new String(take(in, TYPE_BYTES), US_ASCII).trim();
        in.position(in.position() + Integer.BYTES);
        long created = in.getLong();
        long sequence = in.getLong();
        long flags = in.getLong();
        long low = in.getLong();
        UUID id = new UUID(in.getLong(), low);
        byte[] digest = take(in, DIGEST_BYTES);
        int payloadType = headerBytes < HEADER_BYTES ? 0 : in.getInt();
        byte[] body = Arrays.copyOfRange(message, headerBytes + Integer.BYTES, message.length);
        // As in AWS's client, an empty payload needs no digest.
        boolean empty = body.length == 0 && in.getInt(headerBytes) == 0;
        return empty || Arrays.equals(digest, sha256(body))
                ? Optional.of(new Frame(type, created, sequence, flags, id, payloadType, SdkBytes.fromByteArray(body)))
                : Optional.empty();
    }

    private static byte[] take(ByteBuffer in, int count) {
        byte[] bytes = new byte[count];
        in.get(bytes);
        return bytes;
    }

    private static byte[] sha256(byte[] bytes) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(bytes);
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("every JDK has SHA-256", impossible);
        }
    }

    @Override
    public String toString() {
        return type + "#" + sequence;
    }
}
