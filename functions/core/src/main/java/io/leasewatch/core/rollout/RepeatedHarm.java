package io.leasewatch.core.rollout;

import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.source.Change;
import io.leasewatch.core.state.Trial;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tool that pushes secrets on a timer writes a harmful value again, as a new version. So a failure halts the later versions too, until
 * the harmed service shows that one of them is different.
 */
final class RepeatedHarm {
    private RepeatedHarm() {}

    /**
     * Whether this version may have the data with which the trial of another one failed.
     *
     * @param harmed the trial's service; absent if this sweep did not see it
     */
    static boolean mayCarry(Change change, Trial trial, @Nullable JudgedService harmed, Instant now) {
        if (trial.detached() || !Changes.isKv2(change)) {
            return false;
        }
        if (harmed == null) {
            return true;
        }
        var failed = new Change(change.source(), trial.version());
        List<JudgedTask> exposed = harmed.tasks().stream()
                .filter(task -> readers(task, failed).anyMatch(secret -> !Changes.mayLack(secret, failed)))
                .toList();
        boolean different = (exposed.isEmpty() ? harmed.tasks() : exposed)
                .stream().flatMap(task -> readers(task, change)).anyMatch(secret -> surelyLacks(secret, change, now));
        // ECS may have replaced every exposed task with one that read a good version.
        boolean harmless = harmed.steady() && exposed.stream().anyMatch(task -> Soak.outlives(task, trial, now));
        return harmed.desired() > 0 && !different && !harmless;
    }

    private static Stream<JudgedSecret> readers(JudgedTask task, Change change) {
        return task.secrets().stream()
                .filter(secret -> secret.checks().stream()
                        .anyMatch(check -> check.source().equals(change.source())));
    }

    private static boolean surelyLacks(JudgedSecret secret, Change change, Instant now) {
        return secret.changes().contains(change)
                && (secret.undecidedUntil() == null || Times.reached(secret.undecidedUntil(), now));
    }
}
