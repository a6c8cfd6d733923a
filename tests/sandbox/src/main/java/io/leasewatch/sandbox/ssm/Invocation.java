package io.leasewatch.sandbox.ssm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.aws.AwsError;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** One command on one host. */
final class Invocation {
    private static final int STDOUT_LIMIT = 24_000;
    private static final int STDERR_LIMIT = 8_000;

    private final Document.Step step;
    private final Instant answerBy;
    private final AtomicBoolean visible = new AtomicBoolean();
    private volatile ObjectNode state = state("Pending", "Pending", -1);

    Invocation(Document.Step step, Instant deliverBy) {
        this.step = step;
        this.answerBy = deliverBy.plus(step.timeout());
    }

    /** The first look never finds it, since the real service is eventually consistent. */
    ObjectNode describe(Instant now) {
        if (!visible.getAndSet(true)) {
            throw new AwsError("InvocationDoesNotExist", "");
        }
        ObjectNode seen = state;
        return seen.path("Status").asText().equals("Pending") && now.isAfter(answerBy)
                ? state("TimedOut", "DeliveryTimedOut", -1)
                : seen.deepCopy();
    }

    /** Runs the step as the host's agent would. An interrupt ends it. */
    void run(Path scratch, Path hostPath, List<Reachable> containers) {
        state = state("InProgress", "InProgress", -1);
        Path stdout = scratch.resolve("stdout");
        Path stderr = scratch.resolve("stderr");
        var builder = new ProcessBuilder(
                        "/bin/sh",
                        Directories.write(scratch.resolve("_script.sh"), step.script())
                                .toString())
                .directory(scratch.toFile())
                .redirectOutput(stdout.toFile())
                .redirectError(stderr.toFile());
        builder.environment().clear();
        builder.environment().putAll(step.environment());
        builder.environment().put("PATH", hostPath.toString());
        Path list = Directories.write(
                scratch.resolve("containers.json"), Json.tree(containers).toString());
        builder.environment().put("SANDBOX_CONTAINERS", list.toString());
        try {
            ObjectNode ended = finish(builder.start());
            state = ended.put("StandardOutputContent", head(stdout, STDOUT_LIMIT))
                    .put("StandardErrorContent", head(stderr, STDERR_LIMIT));
        } catch (IOException e) {
            state = state("Failed", "Failed", 1).put("StandardErrorContent", "failed to run commands: " + e);
        }
    }

    private ObjectNode finish(Process shell) {
        try {
            if (!shell.waitFor(step.timeout().toSeconds(), TimeUnit.SECONDS)) {
                return state("TimedOut", "ExecutionTimedOut", 137);
            }
            return shell.exitValue() == 0
                    ? state("Success", "Success", 0)
                    : state("Failed", "Failed", shell.exitValue());
        } catch (InterruptedException e) {
            return state("Cancelled", "Cancelled", 137);
        } finally {
            if (shell.isAlive()) {
                shell.descendants().forEach(ProcessHandle::destroyForcibly);
                shell.destroyForcibly();
            }
        }
    }

    private static String head(Path file, int limit) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(limit), UTF_8);
        }
    }

    private static ObjectNode state(String status, String details, int code) {
        return Json.object()
                .put("Status", status)
                .put("StatusDetails", details)
                .put("ResponseCode", code)
                .put("StandardOutputContent", "")
                .put("StandardErrorContent", "");
    }
}
