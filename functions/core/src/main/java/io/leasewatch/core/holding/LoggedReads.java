package io.leasewatch.core.holding;

import io.leasewatch.core.policy.LogPolicy;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.vaultlog.LogCoverage;
import io.leasewatch.core.vaultlog.LoggedTask;
import io.leasewatch.core.vaultlog.Read;
import io.leasewatch.core.vaultlog.Reads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Vault's audit log shows what a task fetched, and not what its app loaded. The app is assumed to hold the first read of
 * each path, or the latest where a label says that it reloads.
 */
record LoggedReads(TaskEvidence task) implements EvidenceSource {
    /** Where the log lacks the task's start, its age says more about a secret that a label names. */
    @Override
    public Optional<Holding> about(SecretPolicy secret) {
        LoggedTask log = task.log();
        LogPolicy labels = task.policy().log();
        if (log == null || labels == null || log.start() != LogCoverage.COVERED) {
            return Optional.empty();
        }
        List<Reads> paths = log.paths().stream()
                .filter(reads -> secret.paths().stream().anyMatch(reads.latest()::isNamedBy))
                .toList();
        return about(secret, log, paths, labels.holdLatest().contains(secret.name()));
    }

    Optional<Holding> about(SecretPolicy secret, LoggedTask log, List<Reads> paths, boolean holdsLatest) {
        if (paths.isEmpty() || secret.valueFrom() != null) {
            return Optional.empty();
        }
        List<HeldCredential> fetched = new ArrayList<>();
        Instant since = paths.size() < secret.paths().size() ? task.task().createdAt() : Instant.MAX;
        for (Reads reads : paths) {
            Read read = held(secret, reads, holdsLatest);
            if (mayBeOutdated(secret, read)) {
                return Optional.empty();
            }
            since = Times.min(since, read.at());
            Instant replacedAt =
                    read.equals(reads.latest()) ? null : reads.latest().at();
            log.origins(read)
                    .forEach(credential -> fetched.add(new HeldCredential(
                            credential,
                            HeldCredential.Use.LOADED,
                            HeldCredential.SeenIn.VAULT_LOG,
                            null,
                            read.at(),
                            replacedAt)));
        }
        return Optional.of(Holding.byLog(since, fetched, log.coverageOf(paths.stream())));
    }

    private Read held(SecretPolicy secret, Reads reads, boolean holdsLatest) {
        Optional<Instant> reloaded = reloadedAt(secret);
        if (holdsLatest || (reloaded.isPresent() && !task.definition().hasAgent())) {
            return reads.latest();
        }
        return reads.loadedAt(reloaded.orElse(task.task().runningSince()));
    }

    /** An app that reads Vault itself has been told to read again, and the log may not have caught up. */
    private boolean mayBeOutdated(SecretPolicy secret, Read held) {
        return !task.definition().hasAgent()
                && reloadedAt(secret)
                        .filter(at -> held.at().isBefore(at.minus(Duration.ofMinutes(1))))
                        .isPresent();
    }

    private Optional<Instant> reloadedAt(SecretPolicy secret) {
        return task.deliveries().stream()
                .filter(sent -> sent.sameSecret(secret.container(), secret.name()))
                .map(Delivery::at)
                .findFirst();
    }
}
