package io.leasewatch.adapters.ssm.channel;

import java.io.ByteArrayOutputStream;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A WebSocket as one thread sees it: whole messages in, and sends that never block. */
final class Wire implements AutoCloseable {
    /** Agents send about a kilobyte at a time. */
    private static final int MESSAGE_LIMIT = 1 << 20;

    private final WebSocket socket;
    private final Receiver receiver;
    /** The JDK allows one send at a time, so each is chained to the last. */
    private CompletableFuture<WebSocket> sent;

    Wire(WebSocket socket, Receiver receiver) {
        this.socket = socket;
        this.receiver = receiver;
        this.sent = CompletableFuture.completedFuture(socket);
    }

    void send(String text) {
        sent = sent.thenCompose(open -> open.sendText(text, true));
    }

    void send(Frame frame) {
        sent = sent.thenCompose(open -> open.sendBinary(ByteBuffer.wrap(frame.encode()), true));
    }

    /** The next sound frame, if one comes in time. */
    Optional<Frame> receive(Duration wait) throws ChannelException {
        byte[] message;
        try {
            message = receiver.messages.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw ChannelException.broken("the wait for the session was interrupted");
        }
        if (message == null) {
            return Optional.empty();
        }
        if (message == Receiver.END) {
            throw ChannelException.broken("the session's connection was lost");
        }
        socket.request(1);
        return Frame.decode(message);
    }

    @Override
    public void close() {
        sent = sent.thenCompose(open -> open.sendClose(WebSocket.NORMAL_CLOSURE, ""))
                .orTimeout(1, TimeUnit.SECONDS)
                .whenComplete((closed, failure) -> socket.abort());
    }

    /** Asks for no further message until the last was taken, so a noisy script can't fill our memory. */
    static final class Receiver implements WebSocket.Listener {
        private static final byte[] END = {};

        private final BlockingQueue<byte[]> messages = new LinkedBlockingQueue<>();
        private final ByteArrayOutputStream partial = new ByteArrayOutputStream();

        @Override
        public @Nullable CompletionStage<?> onBinary(WebSocket socket, ByteBuffer data, boolean last) {
            byte[] part = new byte[data.remaining()];
            data.get(part);
            partial.writeBytes(part);
            if (partial.size() > MESSAGE_LIMIT) {
                messages.add(END);
            } else if (last) {
                messages.add(partial.toByteArray());
                partial.reset();
            } else {
                socket.request(1);
            }
            return null;
        }

        @Override
        public @Nullable CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
            messages.add(END);
            return null;
        }

        @Override
        public void onError(WebSocket socket, Throwable error) {
            messages.add(END);
        }
    }
}
