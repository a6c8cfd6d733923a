package io.leasewatch.sandbox.ecs;

import io.leasewatch.sandbox.aws.AwsError;
import java.util.HashMap;
import java.util.Map;

/** ECS's token buckets, which all callers in the account share. */
final class RateBuckets {
    private record Limit(String name, int burst, int perSecond) {}

    private record Level(double tokens, long atNanos) {}

    private final Map<Limit, Level> levels = new HashMap<>();
    private boolean enabled;

    synchronized void enable(boolean on) {
        enabled = on;
        levels.clear();
    }

    /** Takes a token, or throws ECS's throttling error. */
    synchronized void take(String action) {
        if (!enabled) {
            return;
        }
        Limit limit = limitOf(action);
        long now = System.nanoTime();
        Level last = levels.getOrDefault(limit, new Level(limit.burst(), now));
        double tokens = Math.min(limit.burst(), last.tokens() + (now - last.atNanos()) / 1e9 * limit.perSecond());
        if (tokens < 1) {
            throw AwsError.throttled("ecs");
        }
        levels.put(limit, new Level(tokens - 1, now));
    }

    private static Limit limitOf(String action) {
        return switch (action) {
            case "ListTasks", "DescribeTasks", "DescribeContainerInstances" ->
                new Limit("cluster resource read", 100, 20);
            case "ListServices", "DescribeServices" -> new Limit("service read", 100, 20);
            case "ListClusters", "DescribeClusters" -> new Limit("cluster read", 50, 20);
            case "StopTask" -> new Limit("cluster resource modify", 100, 40);
            case "UpdateService" -> new Limit("service modify", 50, 5);
            case "GetTaskProtection", "UpdateTaskProtection" -> new Limit("task protection", 200, 80);
            case "TagResource", "UntagResource" -> new Limit("tag modify", 20, 10);
            default -> new Limit(action, 50, 20);
        };
    }
}
