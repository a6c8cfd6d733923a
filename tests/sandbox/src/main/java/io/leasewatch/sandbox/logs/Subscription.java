package io.leasewatch.sandbox.logs;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.aws.Gateway;
import io.leasewatch.sandbox.lambda.LambdaFunction;
import io.leasewatch.sandbox.stack.Stack;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;

/** A stack's subscription to a log group. The stack must let CloudWatch Logs invoke its function. */
public final class Subscription {
    private final Gateway aws;
    private final String group;
    private final String name;
    private final LambdaFunction function;
    private final FilterPattern pattern;

    public Subscription(Gateway aws, Stack stack, String group) {
        this.aws = aws;
        this.group = group;
        Map.Entry<String, JsonNode> filter = stack.ofType("AWS::Logs::SubscriptionFilter").entrySet().stream()
                .filter(each -> each.getValue().path("LogGroupName").asText().equals(group))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(stack.name() + " has no subscription to " + group));
        name = stack.ref(filter.getKey());
        pattern = FilterPattern.parse(filter.getValue().path("FilterPattern").asText());
        function = stack.functions().stream()
                .filter(each ->
                        filter.getValue().path("DestinationArn").asText().endsWith(":" + each.name()))
                .findFirst()
                .orElseThrow();
        if (stack.ofType("AWS::Lambda::Permission").values().stream().noneMatch(this::permits)) {
            throw new IllegalStateException("CloudWatch Logs may not invoke " + function.name());
        }
        function.invoke(event("CONTROL_MESSAGE", List.of("CWL CONTROL MESSAGE: Checking health of destination")))
                .json();
    }

    String name() {
        return name;
    }

    /** Whether the filter lets the line through. */
    public boolean passes(String line) {
        return pattern.test(line);
    }

    /** Hands the function one batch, and waits for it. */
    public void deliver(List<String> lines) {
        if (!lines.isEmpty()) {
            function.invoke(event("DATA_MESSAGE", lines));
        }
    }

    private boolean permits(JsonNode permission) {
        return permission.path("Principal").asText().equals("logs.amazonaws.com")
                && permission.path("FunctionName").asText().endsWith(function.name())
                && permission.path("SourceArn").asText().equals(aws.place().arn("logs", "log-group:" + group + ":*"));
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
                LogShipper.STREAM,
                "subscriptionFilters",
                List.of(name),
                "logEvents",
                LogShipper.events(lines));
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
