package io.leasewatch.core.vaultlog;

import io.leasewatch.core.fleet.Task;

/** The AWS account that logged in to Vault, and the name of its session, which ECS sets to the task's id. */
public record TaskKey(String account, String taskId) {
    public static TaskKey of(Task task) {
        String[] arn = task.arn().split(":", 6);
        return new TaskKey(arn.length == 6 ? arn[4] : "", task.id());
    }
}
