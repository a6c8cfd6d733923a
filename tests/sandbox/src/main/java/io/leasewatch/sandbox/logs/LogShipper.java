package io.leasewatch.sandbox.logs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Wait;
import io.leasewatch.sandbox.aws.Gateway;
import io.leasewatch.sandbox.aws.Reply;
import io.leasewatch.sandbox.stack.Stack;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Copies each new line of a file to a log group. Like a real subscription, it hands a function only what arrives after
 * the function subscribed, and does so at least once and in no order: each batch goes backwards in two parts, and the
 * later part is sent again.
 */
public final class LogShipper implements AutoCloseable {
    static final String STREAM = "vault";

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

    /** Starts the stack's subscription to this group. */
    public synchronized void subscribe(Stack stack) {
        flush();
        subscription = new Subscription(aws, stack, group);
        aws.handle("logs:DescribeSubscriptionFilters", request -> describe(request.text("logGroupName")));
    }

    private synchronized Reply describe(String name) {
        return Reply.ok(Json.object(
                "subscriptionFilters",
                subscription == null || !name.equals(group)
                        ? List.of()
                        : List.of(Json.object("filterName", subscription.name(), "logGroupName", group))));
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
            List<String> passed = lines.stream().filter(subscription::passes).toList();
            List<String> later = passed.subList(passed.size() / 2, passed.size());
            List.of(later, passed.subList(0, passed.size() / 2), later).forEach(subscription::deliver);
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

    static List<ObjectNode> events(List<String> lines) {
        return lines.stream()
                .map(line -> Json.object("timestamp", System.currentTimeMillis(), "message", line))
                .toList();
    }
}
