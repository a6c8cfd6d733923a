package io.leasewatch.adapters.ecs;

import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.adapters.aws.Batches;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.text.Times;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import software.amazon.awssdk.services.ecs.EcsClient;
import software.amazon.awssdk.services.ecs.model.GetTaskProtectionResponse;
import software.amazon.awssdk.services.ecs.model.ProtectedTask;

/** Reads scale-in protection. */
record Protections(Supplier<EcsClient> ecs, Workers workers, Clock clock) {
    static final int TASKS_A_CALL = 10;

    /** By task ARN, when each protection ends. That is {@link Instant#MAX} if ECS would not say. */
    Map<String, Instant> of(String cluster, List<String> arns) {
        Map<String, Instant> ends = new ConcurrentHashMap<>();
        arns.forEach(arn -> ends.put(arn, Instant.MAX));
        workers.each(Batches.of(arns, TASKS_A_CALL), 4, batch -> {
            GetTaskProtectionResponse reply = AwsErrors.call(
                    "ecs:GetTaskProtection",
                    () -> ecs.get()
                            .getTaskProtection(
                                    request -> request.cluster(cluster).tasks(batch)));
            for (ProtectedTask task : reply.protectedTasks()) {
                if (!Boolean.TRUE.equals(task.protectionEnabled())
                        || Times.reached(task.expirationDate(), clock.instant())) {
                    ends.remove(task.taskArn());
                } else if (task.expirationDate() != null) {
                    ends.put(task.taskArn(), task.expirationDate());
                }
            }
            // ECS says so of a task that can't have protection at all.
            reply.failures().stream()
                    .filter(failure -> "TASK_NOT_VALID".equals(failure.reason()) && failure.arn() != null)
                    .forEach(failure -> ends.remove(failure.arn()));
        });
        return ends;
    }
}
