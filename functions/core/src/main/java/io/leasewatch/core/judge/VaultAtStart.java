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
import java.util.Optional;

/** A task that uses Vault can't start while Vault is down, even if none of its watched secrets names a Vault path. */
final class VaultAtStart {
    private VaultAtStart() {}

    /** Present only for a stale task that nothing else holds, because it is only a reason not to restart. */
    static Optional<Finding> outage(ObservedTask task, List<Finding> others, Answers answers) {
        if (answers.answers().get(Question.VAULT_ITSELF) instanceof Answer.Unreachable outage
                && !outage.setUpGap()
                && task.mentionsVault()
                && others.stream().anyMatch(Finding::stale)
                && others.stream().noneMatch(Finding::holdsRestart)) {
            String detail = "a new task needs Vault to start: " + outage.why();
            return Optional.of(
                    Finding.of("(vault)", Reason.SOURCE_UNREACHABLE, Evidence.CONFIRMED, detail, Due.NEVER, null));
        }
        return Optional.empty();
    }
}
