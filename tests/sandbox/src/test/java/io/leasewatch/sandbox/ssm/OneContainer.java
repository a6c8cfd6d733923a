package io.leasewatch.sandbox.ssm;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Tools;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Surroundings of one idle container. */
final class OneContainer implements Surroundings, AutoCloseable {
    static final String TASK = "arn:aws:ecs:us-east-1:123456789012:task/prod/0123";
    static final String HOST = "i-12345678";

    final Reachable container;
    volatile UnaryOperator<JsonNode> kms = request -> {
        throw new IllegalStateException("there is no KMS here");
    };
    private final Process process;

    OneContainer(boolean ownPidNamespace) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Tools.get().program("bwrap").toString(), "--unshare-user", "--dev-bind", "/", "/"));
        if (ownPidNamespace) {
            command.addAll(List.of("--unshare-pid", "--as-pid-1", "--proc", "/proc"));
        }
        command.addAll(List.of("/bin/sh", "-c", "echo; exec cat"));
        process = new ProcessBuilder(command).start();
        await().until(() -> process.getInputStream().available() > 0);
        long pid = process.children().findFirst().orElseThrow().pid();
        container = new Reachable(
                "prod",
                TASK,
                "app",
                "a".repeat(64),
                HOST,
                true,
                pid,
                Map.of("PATH", "/usr/bin:/bin", "WHO", "the app"));
    }

    @Override
    public List<Reachable> inTask(String task) {
        return List.of(container);
    }

    @Override
    public List<Reachable> onHost(String instanceId) {
        return List.of(container);
    }

    @Override
    public Optional<String> secretKey(String accessKeyId, String sessionId) {
        return Optional.of("testing");
    }

    @Override
    public JsonNode decrypt(JsonNode request) {
        return kms.apply(request);
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
    }
}
