package io.leasewatch.core.judge;

import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.observe.ObservedTask;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Filing;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether a task's own word about a file is there, and can be relied on. */
final class Testimony {
    /** How late a second heartbeat may be, for the queue and the reporter's retries. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    private Testimony() {}

    static List<Finding> doubts(ObservedTask task, Look look) {
        SecretPolicy secret = look.secret();
        if (secret.file() == null) {
            return List.of();
        }
        if (task.filing() instanceof Filing.Rejected rejected) {
            return List.of(look.unknown(Reason.BAD_CONFIG, "the receipt " + rejected.problem()));
        }
        if (task.filing() instanceof Filing.Filed filed) {
            return Stream.of(unreadable(filed, look), silence(filed, task.task(), look), gap(filed, look))
                    .flatMap(Optional::stream)
                    .toList();
        }
        // With paths to infer from and no reporter in the task, the labels are all that was ever meant to be there.
        boolean needed = secret.paths().isEmpty() || task.definition().hasReporter();
        return needed && task.filing() instanceof Filing.Missing missing
                ? List.of(look.unknown(Reason.NO_EVIDENCE, missing.why()))
                : List.of();
    }

    private static Optional<Finding> unreadable(Filing.Filed filed, Look look) {
        Render loaded = look.holding().loaded();
        if (filed.problem() != null) {
            return Optional.of(look.unknown(Reason.BAD_CONFIG, "the latest receipt " + filed.problem()));
        }
        return Optional.ofNullable(loaded == null ? null : loaded.problem())
                .map(problem -> look.unknown(Reason.BAD_CONFIG, look.secret().file() + ".sources: " + problem));
    }

    private static Optional<Finding> silence(Filing.Filed filed, Task task, Look look) {
        Receipt receipt = filed.receipt();
        boolean stopped = receipt.reporter() != null
                && task.container(receipt.reporter())
                        .filter(Task.Container::stopped)
                        .isPresent();
        boolean silent = look.now()
                .isAfter(
                        filed.sentAt().plus(receipt.heartbeat().multipliedBy(2)).plus(GRACE));
        return stopped || silent
                ? Optional.of(look.unknown(
                        Reason.NO_EVIDENCE,
                        "the reporter has stopped; its last receipt is from " + Times.format(filed.sentAt())
                                + ". Check its log"))
                : Optional.empty();
    }

    private static Optional<Finding> gap(Filing.Filed filed, Look look) {
        Render loaded = look.holding().loaded();
        String file = look.secret().file();
        if (loaded == null) {
            return Optional.of(look.unknown(Reason.NO_EVIDENCE, absence(String.valueOf(file), filed.receipt())));
        }
        return loaded.origins() == null && loaded.problem() == null
                ? Optional.of(look.unknown(
                        Reason.NO_EVIDENCE,
                        file + ".sources does not match the file; its last line must be the file's sha256"))
                : Optional.empty();
    }

    private static String absence(String file, Receipt receipt) {
        List<String> listed = receipt.files().stream().map(Receipt.File::path).toList();
        if (listed.isEmpty()) {
            return "the receipt lists no file: LEASEWATCH_FILES matches none, or so many that it would pass 128 KiB";
        }
        return listed.contains(file)
                ? file + " has never been rendered; check the Agent's log"
                : "the receipt has no %s, so check the label and LEASEWATCH_FILES; did you mean %s?"
                        .formatted(file, Words.quote(Words.nearest(file, listed)));
    }
}
