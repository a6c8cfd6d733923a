package io.leasewatch.core.judge;

import io.leasewatch.core.finding.Due;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.Question;
import java.util.List;
import java.util.Objects;

/** Injected secrets that are not watched. A change to one is nothing, but if one is deleted no new task can start. */
final class NeededToStart {
    private NeededToStart() {}

    static List<Finding> deleted(ObservedTask task, Answers answers) {
        return task.neededOnlyToStart().stream()
                .filter(secret -> answers.to(new Question.OfInjected(Objects.requireNonNull(secret.valueFrom())))
                        instanceof Answer.Absent)
                .map(secret -> Finding.of(
                        secret.name(),
                        Reason.SOURCE_DELETED,
                        Evidence.INFERRED,
                        secret.valueFrom()
                                + " does not exist, and no new task can start without it; write it again, or remove it from container "
                                + secret.container(),
                        Due.NEVER,
                        null))
                .toList();
    }
}
