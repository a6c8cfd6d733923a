package io.leasewatch.core.judge;

import io.leasewatch.core.compare.SecretUnderReview;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.Key;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what is wrong with a task's receipt for one file: it is missing, unreadable, out of date or incomplete. */
final class ReceiptProblems {
    /** A reporter counts as stopped after two missed heartbeats and this much more, for the queue and for retries. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    private ReceiptProblems() {}

    static List<Finding> find(ObservedTask task, SecretUnderReview review) {
        SecretPolicy secret = review.secret();
        if (secret.file() == null) {
            return List.of();
        }
        if (task.receiptStatus() instanceof ReceiptStatus.Rejected rejected) {
            return List.of(review.unknown(Reason.BAD_CONFIG, "the receipt " + rejected.problem()));
        }
        if (task.receiptStatus() instanceof ReceiptStatus.Filed filed) {
            return Stream.of(
                            unreadable(filed, review),
                            silence(filed, task.task(), review),
                            gap(filed, review),
                            noSources(task, review),
                            unreadStore(review))
                    .flatMap(Optional::stream)
                    .toList();
        }
        // No receipt is expected from a task that has a vault label and no reporter. It is judged by its age.
        boolean needed = secret.paths().isEmpty() || task.definition().hasReporter();
        return needed && task.receiptStatus() instanceof ReceiptStatus.Missing missing
                ? List.of(review.unknown(Reason.NO_EVIDENCE, missing.why()))
                : List.of();
    }

    private static Optional<Finding> unreadable(ReceiptStatus.Filed filed, SecretUnderReview review) {
        Render loaded = review.holding().loaded();
        if (filed.problem() != null) {
            return Optional.of(review.unknown(Reason.BAD_CONFIG, "the latest receipt " + filed.problem()));
        }
        return Optional.ofNullable(loaded == null ? null : loaded.problem())
                .map(problem -> review.unknown(
                                Reason.BAD_CONFIG, review.secret().file() + ".sources: " + problem)
                        .withoutHold());
    }

    private static Optional<Finding> silence(ReceiptStatus.Filed filed, Task task, SecretUnderReview review) {
        Receipt receipt = filed.receipt();
        boolean stopped = receipt.reporter() != null
                && task.container(receipt.reporter())
                        .filter(Task.Container::stopped)
                        .isPresent();
        boolean silent = review.now()
                .isAfter(
                        filed.sentAt().plus(receipt.heartbeat().multipliedBy(2)).plus(GRACE));
        return stopped || silent
                ? Optional.of(review.unknown(
                        Reason.NO_EVIDENCE,
                        "the reporter has stopped; its last receipt is from " + Times.format(filed.sentAt())
                                + ". Check its log"))
                : Optional.empty();
    }

    private static Optional<Finding> gap(ReceiptStatus.Filed filed, SecretUnderReview review) {
        Render loaded = review.holding().loaded();
        String file = review.secret().file();
        if (loaded == null) {
            return Optional.of(review.unknown(Reason.NO_EVIDENCE, absence(String.valueOf(file), filed.receipt())));
        }
        return loaded.origins() == null && loaded.problem() == null
                ? Optional.of(review.unknown(
                        Reason.NO_EVIDENCE,
                        file + ".sources does not match the file; its last line must be the file's sha256"))
                : Optional.empty();
    }

    /** An Agent's file most likely holds something from Vault, which can die while the file stays as it is. */
    private static Optional<Finding> noSources(ObservedTask task, SecretUnderReview review) {
        SecretPolicy secret = review.secret();
        Render loaded = review.holding().loaded();
        boolean namesNothing = loaded != null
                && loaded.origins() != null
                && loaded.origins().isEmpty()
                && loaded.unleased().isEmpty();
        if (!namesNothing
                || Objects.requireNonNull(loaded).details().unreadStore()
                || !secret.paths().isEmpty()
                || secret.driftOnly()
                || !task.definition().hasAgent()) {
            return Optional.empty();
        }
        // A file that no label names is known by its path, which can't be part of a label's name.
        boolean named = !secret.name().equals(secret.file());
        return Optional.of(review.unknown(
                Reason.NO_EVIDENCE,
                secret.file() + " has no sources file, so Vault was not asked whether what is in it still works;"
                        + " make its template write one (see: leasewatch adopt --help)"
                        + (named ? ", or name its Vault path in " + Key.VAULT.label(secret.name()) : "")
                        + ". If it has no Vault source, set " + Key.SOURCES.label(named ? secret.name() : "")
                        + "=none"));
    }

    private static String absence(String file, Receipt receipt) {
        List<String> listed = receipt.files().stream().map(Receipt.File::path).toList();
        if (receipt.problem() != null) {
            return "the receipt lists no file: " + receipt.problem();
        }
        if (listed.isEmpty()) {
            return "the receipt lists no file: LEASEWATCH_FILES matches none, or so many that it would pass 128 KiB";
        }
        return listed.contains(file)
                ? file + " has never been rendered; check the Agent's log"
                : "the receipt has no %s, so check the label and LEASEWATCH_FILES; did you mean %s?"
                        .formatted(file, Words.quote(Words.nearest(file, listed)));
    }

    /** A certificate in a store that can't be read may have expired. */
    private static Optional<Finding> unreadStore(SecretUnderReview review) {
        SecretPolicy secret = review.secret();
        Render loaded = review.holding().loaded();
        if (loaded == null
                || !loaded.details().unreadStore()
                || secret.driftOnly()
                || loaded.knownOrigins().stream().anyMatch(Credential.Certificate.class::isInstance)) {
            return Optional.empty();
        }
        return Optional.of(review.unknown(
                Reason.NO_EVIDENCE,
                secret.file()
                        + " is a key store that can't be read without its password, so its certificate may have expired; name the certificate in a cert or pem line of its sources file, or set "
                        + Key.SOURCES.label(secret.name().equals(secret.file()) ? "" : secret.name()) + "=none"));
    }
}
