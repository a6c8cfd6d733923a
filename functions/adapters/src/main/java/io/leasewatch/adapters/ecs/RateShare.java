package io.leasewatch.adapters.ecs;

import io.leasewatch.core.call.CallBudget;
import io.leasewatch.core.call.Deadline;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;

/**
 * Keeps to a share of ECS's token buckets, which every caller in the account draws on. It sees each attempt, so retries
 * count too. Failsafe's limiters have a burst or a refill, not both, so they can't mirror these buckets.
 */
public final class RateShare implements ExecutionInterceptor {
    private final Map<String, Bucket> buckets = new HashMap<>();

    public RateShare(int percent) {
        add(percent, 100, 20, "ListTasks", "DescribeTasks", "DescribeContainerInstances");
        add(percent, 100, 20, "DescribeServices");
        add(percent, 50, 20, "DescribeTaskDefinition");
        add(percent, 50, 20, "ListClusters");
        add(percent, 100, 40, "StopTask", "ExecuteCommand");
        add(percent, 50, 5, "UpdateService");
        add(percent, 200, 80, "GetTaskProtection", "UpdateTaskProtection");
    }

    private void add(int percent, int burst, int perSecond, String... operations) {
        var bucket = new Bucket(
                Math.max(1, burst * percent / 100), TimeUnit.SECONDS.toNanos(100) / ((long) perSecond * percent));
        Arrays.stream(operations).forEach(operation -> buckets.put(operation, bucket));
    }

    @Override
    public void beforeTransmission(Context.BeforeTransmission context, ExecutionAttributes attributes) {
        long now = System.nanoTime();
        String operation = attributes.getAttribute(SdkExecutionAttribute.OPERATION_NAME);
        Duration wait = Duration.ofNanos(delay(operation, now));
        // A read that is cut off while it waits here would look like one that ECS did not answer.
        if (operation.matches("(List|Describe).*")
                && Deadline.current().left(wait).compareTo(wait) < 0) {
            Objects.requireNonNull(buckets.get(operation)).giveBack();
            throw new CallBudget.OutOfTime();
        }
        long turn = now + wait.toNanos();
        while (System.nanoTime() - turn < 0) {
            // The SDK interrupts a call whose time has run out. It is never sent, so its token goes back.
            if (Thread.currentThread().isInterrupted()) {
                Objects.requireNonNull(buckets.get(operation)).giveBack();
                return;
            }
            LockSupport.parkNanos(turn - System.nanoTime());
        }
    }

    /** Takes a token, and says for how many nanoseconds its holder must wait. */
    long delay(String operation, long now) {
        Bucket bucket = buckets.get(operation);
        return bucket == null ? 0 : bucket.take(now);
    }

    private static final class Bucket {
        private final int burst;
        private final long nanosPerToken;
        private @Nullable Long fullAt;

        Bucket(int burst, long nanosPerToken) {
            this.burst = burst;
            this.nanosPerToken = nanosPerToken;
        }

        synchronized void giveBack() {
            fullAt = Objects.requireNonNull(fullAt) - nanosPerToken;
        }

        synchronized long take(long now) {
            long full = (fullAt == null || fullAt - now < 0 ? now : fullAt) + nanosPerToken;
            fullAt = full;
            return Math.max(0, full - now - burst * nanosPerToken);
        }
    }
}
