package io.leasewatch.sandbox.logs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Gateway;
import io.leasewatch.sandbox.lambda.LambdaFunction;
import io.leasewatch.sandbox.stack.Stack;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Copies each new line of a file to a log group. Like a real subscription, it hands a function only what arrives after
 * the function subscribed, and does so at least once and in no order: each batch goes backwards in two parts, and the
 * later part is sent again.
 */
public final class LogShipper implements AutoCloseable {
    private static final String STREAM = "vault";

    private record Subscription(LambdaFunction function, FilterPattern pattern) {}

    private final Gateway aws;
    private final Path file;
    private final String group;
    private final List<String> delivered = new CopyOnWriteArrayList<>();
    private final Thread thread;
    private @Nullable Subscription subscription;
    private int shipped;
    private volatile boolean closed;

    public LogShipper(Sandbox sandbox, Path file, String group) {
        this.aws = sandbox.aws();
        this.file = file;
        this.group = group;
        aws.admin("logs:CreateLogGroup", Json.object("logGroupName", group));
        aws.admin("logs:CreateLogStream", Json.object("logGroupName", group, "logStreamName", STREAM));
        thread = sandbox.processes().thread("log-shipper", () -> {
            while (Wait.pause(Duration.ofMillis(500)) && !closed) {
                flush();
            }
        });
    }

    /** Starts the stack's subscription to this group. The stack must let CloudWatch Logs invoke its function. */
    public synchronized void subscribe(Stack stack) {
        flush();
        JsonNode filter = stack.ofType("AWS::Logs::SubscriptionFilter").values().stream()
                .filter(each -> each.path("LogGroupName").asText().equals(group))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(stack.name() + " has no subscription to " + group));
        LambdaFunction function = stack.functions().stream()
                .filter(each -> filter.path("DestinationArn").asText().endsWith(":" + each.name()))
                .findFirst()
                .orElseThrow();
        if (stack.ofType("AWS::Lambda::Permission").values().stream().noneMatch(each -> permits(each, function))) {
            throw new IllegalStateException("CloudWatch Logs may not invoke " + function.name());
        }
        subscription = new Subscription(
                function, FilterPattern.parse(filter.path("FilterPattern").asText()));
        function.invoke(event("CONTROL_MESSAGE", List.of("CWL CONTROL MESSAGE: Checking health of destination")))
                .json();
    }

    private boolean permits(JsonNode permission, LambdaFunction function) {
        return permission.path("Principal").asText().equals("logs.amazonaws.com")
                && permission.path("FunctionName").asText().endsWith(function.name())
                && permission.path("SourceArn").asText().equals(aws.place().arn("logs", "log-group:" + group + ":*"));
    }

    /** Ships what the file has now, and returns when the function has had it. */
    public synchronized void flush() {
        String text = Directories.read(file);
        int end = text.lastIndexOf('\n') + 1; // The last line may be half written.
        List<String> lines = text.substring(shipped, end).lines().toList();
        shipped = end;
        if (lines.isEmpty()) {
            return;
        }
        aws.admin(
                "logs:PutLogEvents",
                Json.object("logGroupName", group, "logStreamName", STREAM, "logEvents", events(lines)));
        if (subscription != null) {
            List<String> passed = lines.stream().filter(subscription.pattern()).toList();
            List<String> later = passed.subList(passed.size() / 2, passed.size());
            for (List<String> part : List.of(later, passed.subList(0, passed.size() / 2), later)) {
                if (!part.isEmpty()) {
                    subscription.function().invoke(event("DATA_MESSAGE", part));
                }
            }
            delivered.addAll(passed);
        }
    }

    /** The lines that have passed the subscription's filter. */
    public List<String> delivered() {
        return List.copyOf(delivered);
    }

    @Override
    public synchronized void close() {
        closed = true;
        subscription = null;
        thread.interrupt();
    }

    private static List<ObjectNode> events(List<String> lines) {
        return lines.stream()
                .map(line -> Json.object("timestamp", System.currentTimeMillis(), "message", line))
                .toList();
    }

    private String event(String type, List<String> lines) {
        JsonNode batch = Json.object(
                "messageType",
                type,
                "owner",
                aws.place().account(),
                "logGroup",
                group,
                "logStream",
                STREAM,
                "logEvents",
                events(lines));
        var bytes = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(bytes)) {
            gzip.write(batch.toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Json.object("awslogs", Json.object("data", Base64.getEncoder().encodeToString(bytes.toByteArray())))
                .toString();
    }
}
