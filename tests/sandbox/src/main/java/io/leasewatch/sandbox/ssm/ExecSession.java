package io.leasewatch.sandbox.ssm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** One command on a terminal in one container, as the Exec agent runs it. It reports no exit status. */
final class ExecSession {
    private static final int OUTPUT = 1;

    /** How agents behave for now. Without a handshake, the command starts whether or not a client attaches. */
    record Settings(boolean handshake, @Nullable String kmsKeyId, Set<ExecFault> faults) {}

    private final String id = "ecs-execute-command-"
            + UUID.randomUUID().toString().replace("-", "").substring(0, 17);
    private final String token = UUID.randomUUID().toString();
    private final Reachable container;
    private final Settings settings;
    private final Link link;
    private final BlockingQueue<Message> handshakeAnswers = new LinkedBlockingQueue<>();
    private final CountDownLatch over = new CountDownLatch(1);
    private volatile @Nullable AgentKeys keys;
    private volatile @Nullable Process terminal;

    ExecSession(Reachable container, Settings settings) {
        this.container = container;
        this.settings = settings;
        this.link = new Link(settings.faults(), this::take);
    }

    String id() {
        return id;
    }

    String token() {
        return token;
    }

    Link link() {
        return link;
    }

    boolean isOpen() {
        return over.getCount() > 0;
    }

    boolean isIn(Reachable other) {
        return container.runtimeId().equals(other.runtimeId());
    }

    void run(String line, Programs programs, Surroundings surroundings) {
        String error = "";
        try {
            if (settings.faults().contains(ExecFault.STUCK)) {
                over.await();
                return;
            }
            error = shakeHands(surroundings);
            if (error.isEmpty() && isOpen()) {
                error = execute(programs.terminal(id, container, line));
            }
            link.drain();
        } catch (IOException | InterruptedException e) {
            error = "The agent stopped: " + e;
        } finally {
            end(error);
        }
    }

    /** Hangs up the terminal, which ends the command. */
    synchronized void end(String error) {
        Process running = terminal;
        if (running != null) {
            try {
                running.getOutputStream().close();
            } catch (IOException ignored) {
                // It has ended by itself.
            }
        }
        if (isOpen()) {
            over.countDown();
            link.close(id, error);
        }
    }

    private String shakeHands(Surroundings surroundings) throws InterruptedException {
        try {
            if (settings.handshake() || settings.kmsKeyId() != null) {
                keys = new AgentHandshake(link, handshakeAnswers, surroundings)
                        .perform(id, container.target(), settings.kmsKeyId())
                        .orElse(null);
            }
            return "";
        } catch (RuntimeException e) {
            return "Encountered error while initiating handshake. " + e.getMessage();
        }
    }

    private String execute(Process process) throws IOException {
        terminal = process;
        if (!isOpen()) {
            process.getOutputStream().close();
        }
        InputStream output = process.getInputStream();
        if (settings.faults().contains(ExecFault.LOST_LAST_OUTPUT)) {
            byte[] all = output.readAllBytes();
            emit(Arrays.copyOf(all, new String(all, ISO_8859_1).stripTrailing().lastIndexOf('\n') + 1));
        }
        byte[] buffer = new byte[settings.faults().contains(ExecFault.SPLIT_FRAMES) ? 5 : 1024];
        for (int count = output.read(buffer); count >= 0; count = output.read(buffer)) {
            emit(Arrays.copyOf(buffer, count));
        }
        String failure = new String(process.getErrorStream().readAllBytes(), UTF_8).strip();
        return failure.isEmpty() ? "" : "Unable to start command: Failed to start pty: " + failure;
    }

    private void emit(byte[] output) {
        AgentKeys agreed = keys;
        link.send(OUTPUT, agreed == null ? output : agreed.seal(output));
    }

    private void take(Message input) {
        Process running = terminal;
        if (input.payloadType() == AgentHandshake.RESPONSE
                || input.payloadType() == AgentHandshake.CHALLENGE_RESPONSE) {
            handshakeAnswers.add(input);
        } else if (input.payloadType() == OUTPUT && running != null) {
            AgentKeys agreed = keys;
            try {
                running.getOutputStream().write(agreed == null ? input.payload() : agreed.open(input.payload()));
                running.getOutputStream().flush();
            } catch (IOException ignored) {
                // Typed after the command ended.
            }
        }
    }
}
