package io.leasewatch.core.restart;

import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.FindingKey;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.judge.JudgedTask;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The running tasks that were created after a claim, and what they hold of the secrets that it was for. */
public record NewTasks(Claim claim, List<JudgedTask> tasks) {
    public static NewTasks of(Claim claim, JudgedService service) {
        return new NewTasks(
                claim,
                service.tasks().stream()
                        .filter(task -> isNew(task.task(), claim))
                        .toList());
    }

    static boolean isNew(Task task, Claim claim) {
        return task.createdAt().isAfter(claim.at().minus(Times.SKEW))
                && !claim.goal().targets().contains(task.arn());
    }

    /** The keys of the findings that the restart should have cured, and that a new task has too. */
    public Set<FindingKey> staleFindings(Instant now) {
        return secrets()
                .filter(secret ->
                        !changedSince(secret, claim) && (!secret.deferrable() || Times.reached(secret.actBy(), now)))
                .flatMap(secret -> secret.staleFindings().stream())
                .map(Finding::key)
                .collect(Collectors.toSet());
    }

    /** Whether a receipt is still on its way, or a source did not answer. */
    public boolean unchecked(Instant now) {
        return tasks.stream().anyMatch(task -> task.awaitsReceipt(now))
                || secrets()
                        .flatMap(secret -> secret.findings().stream())
                        .anyMatch(finding -> finding.reason() == Reason.SOURCE_UNREACHABLE);
    }

    private Stream<JudgedSecret> secrets() {
        return tasks.stream()
                .flatMap(task -> task.secrets().stream())
                .filter(secret ->
                        claim.goal().findings().containsKey(secret.policy().name()));
    }

    /** Whether the secret is stale from a change that came after the claim, which is no fault of the remedy. */
    public static boolean changedSince(JudgedSecret secret, Claim claim) {
        if (claim.goal().changes().size() < Claim.Goal.MOST_CHANGES) {
            return !claim.goal().changes().containsAll(secret.changes());
        }
        // The claim had no room for all of its changes, so go by their times.
        return secret.findings().stream()
                .anyMatch(finding -> finding.change() != null
                        && Times.reached(
                                claim.at(),
                                Objects.requireNonNullElse(finding.due().changedAt(), Instant.MIN)));
    }
}
