package io.leasewatch.core.holding;

import io.leasewatch.core.policy.LogPolicy;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.vaultlog.LogCoverage;
import io.leasewatch.core.vaultlog.LoggedTask;
import io.leasewatch.core.vaultlog.Read;
import io.leasewatch.core.vaultlog.Reads;
import io.leasewatch.core.vaultlog.Token;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Vault's audit log shows what a task fetched, and not what its app loaded. So the app is assumed to hold every lease and certificate that the task took, and the value that it had at its start. Where it has reloaded, or a label says that it does, the earlier ones no longer count.
 */
record LoggedReads(TaskEvidence task) implements EvidenceSource {
    /** Reads this close together are of one load. */
    private static final Duration TOGETHER = Duration.ofSeconds(2);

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
            for (List<Read> all : reads.byName()) {
                List<Read> kept =
                        all.stream().filter(read -> !takenByAJob(read, log)).toList();
                for (Read read : held(kept, loadedAt(secret, holdsLatest))) {
                    if (mayBeOutdated(secret, read)) {
                        return Optional.empty();
                    }
                    since = Times.min(since, read.at());
                    Instant replacedAt = replacedAt(read, kept);
                    read.credentials()
                            .forEach(credential -> fetched.add(
                                    HeldCredential.logged(credential, HeldCredential.Use.LOADED, read, replacedAt)));
                }
            }
        }
        return fetched.isEmpty()
                ? Optional.empty()
                : Optional.of(Holding.byLog(since, fetched, log.coverageOf(paths.stream())));
    }

    /** Whether the read was made by a container that has ended, and that left nothing to a running one. */
    boolean takenByAJob(Read read, LoggedTask log) {
        Token token = log.loginOf(read).map(LoggedTask.Login::token).orElse(null);
        if (token == null
                || log.start() != LogCoverage.COVERED
                || !Times.max(read.at(), token.grantedAt()).isBefore(task.task().runningSince())
                || !task.containers().beginsWithAJob()) {
            return false;
        }
        // The job may never have logged in. The first login is then the app's, which shows if the app has no other.
        boolean first = log.logins().values().stream()
                .noneMatch(other -> other.token().issuedAt().isBefore(token.issuedAt()));
        return first && (log.logins().size() > 1 || !task.containers().appUsesVault());
    }

    /** Absent if the app has loaded its secrets only as it started. */
    private @Nullable Instant loadedAt(SecretPolicy secret, boolean holdsLatest) {
        Optional<Instant> reloaded = reloadedAt(secret);
        return holdsLatest || (reloaded.isPresent() && !task.definition().hasAgent())
                ? Instant.MAX
                : reloaded.orElse(null);
    }

    private List<Read> held(List<Read> reads, @Nullable Instant loadedAt) {
        if (reads.isEmpty() || (loadedAt == null && reads.get(0).issued())) {
            return reads;
        }
        if (loadedAt == null) {
            // Two clients may each have read the value before the app started.
            Map<String, Read> byClient = new LinkedHashMap<>();
            reads.stream()
                    .filter(read -> !read.at().isAfter(task.task().runningSince()))
                    .forEach(read -> byClient.put(String.valueOf(read.token()), read));
            return byClient.isEmpty() ? reads.subList(0, 1) : List.copyOf(byClient.values());
        }
        Read last = reads.stream()
                .filter(read -> !read.at().isAfter(loadedAt))
                .reduce((earlier, later) -> later)
                .orElse(reads.get(0));
        return last.issued()
                ? reads.stream()
                        .filter(read -> read.at().isAfter(last.at().minus(TOGETHER)))
                        .toList()
                : List.of(last);
    }

    /** An app that calls Vault itself may take several credentials as it starts. An Agent takes one, and then its replacement. */
    private @Nullable Instant replacedAt(Read read, List<Read> reads) {
        Duration sameLoad = !read.issued() ? Duration.ZERO : task.definition().hasAgent() ? TOGETHER : Reads.START_UP;
        Instant after = Times.max(read.at().plus(sameLoad), task.task().runningSince());
        return reads.stream().map(Read::at).filter(after::isBefore).findFirst().orElse(null);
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
