package io.leasewatch.core.check;

import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.scan.Observation;
import io.leasewatch.core.source.ChangeRecord;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * The result of looking and planning. No remedy has been claimed or issued yet, and no service's state has been stored.
 *
 * @param plans nearest deadline first
 * @param unsaved the change records that a sweep must store before it acts
 * @param full whether every service was looked for, and not only those that a wake-up named
 */
public record CheckResult(
        Observation observation,
        List<ServicePlan> plans,
        List<Gap> gaps,
        List<ChangeRecord> unsaved,
        Settings settings,
        Instant at,
        boolean full) {
    public Stream<JudgedTask> tasks() {
        return plans.stream().flatMap(plan -> plan.reviewed().judged().tasks().stream());
    }

    /** The tasks that have opted in. */
    public Stream<JudgedTask> watchedTasks() {
        return tasks().filter(task -> task.observed().policy().optedIn());
    }
}
