package io.leasewatch.core.holding;

import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.vaultlog.LoggedTask;
import io.leasewatch.core.vaultlog.Read;
import io.leasewatch.core.vaultlog.Reads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Vault's audit log shows what a task fetched, and not what its app loaded. The app is assumed to hold the first read
 * of each path, or the latest where a label says that it reloads.
 *
 * @param holdsLatest whether a secret's process holds the latest read
 */
record LoggedReads(ObservedTask task, LoggedTask log, Predicate<SecretPolicy> holdsLatest) implements EvidenceSource {
    @Override
    public Strength strength() {
        return Strength.FETCHED;
    }

    @Override
    public Optional<Holding> about(SecretPolicy secret) {
        List<Read> held = paths(secret).map(reads -> held(secret, reads)).toList();
        if (held.isEmpty()
                || secret.valueFrom() != null
                || held.stream().anyMatch(read -> mayBeOutdated(secret, read))) {
            return Optional.empty();
        }
        Instant since = held.size() < secret.paths().size()
                ? task.task().createdAt()
                : Objects.requireNonNull(Times.earliest(held, Read::at));
        List<Credential> origins =
                held.stream().flatMap(read -> log.origins(read).stream()).toList();
        return Optional.of(Holding.withoutFile(Evidence.INFERRED, since, origins));
    }

    Fetched fetched(SecretPolicy secret) {
        List<Fetched.Superseded> superseded = new ArrayList<>();
        paths(secret).forEach(reads -> {
            Read held = held(secret, reads);
            if (!held.equals(reads.latest())) {
                superseded.add(new Fetched.Superseded(
                        held, log.origins(held), reads.latest().at()));
            }
        });
        return new Fetched(superseded, log.coverageOf(paths(secret)));
    }

    /** The reads of the paths that the secret names. */
    Stream<Reads> paths(SecretPolicy secret) {
        return log.paths().stream().filter(reads -> secret.paths().stream().anyMatch(reads.latest()::isNamedBy));
    }

    private Read held(SecretPolicy secret, Reads reads) {
        Optional<Instant> reloaded = reloadedAt(secret);
        if (holdsLatest.test(secret)
                || (reloaded.isPresent() && !task.definition().hasAgent())) {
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
