package io.leasewatch.core.leak;

import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.vaultlog.LogCoverage;
import io.leasewatch.core.vaultlog.LoggedTask;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says why a task may hold something from Vault that is not among its known credentials. */
final class BlindSpots {
    private BlindSpots() {}

    /** Empty if the task does not seem to use Vault, or if Vault's log, its receipt or its labels say what it took. */
    static Optional<String> of(ObservedTask task) {
        LoggedTask log = task.log();
        if (log != null && log.coverage() == LogCoverage.COVERED && !log.awaitsEntries()) {
            return Optional.empty();
        }
        if (log != null && log.coverage() != LogCoverage.COVERED && !log.paths().isEmpty() && !reports(task)) {
            return Optional.of("Vault's log does not show all that it took: "
                    + log.coverage().why());
        }
        if (!task.policy().problems().isEmpty()) {
            return Optional.of(
                    "its labels can't be read: " + task.policy().problems().get(0));
        }
        if (task.receiptStatus() instanceof ReceiptStatus.Filed filed) {
            return ofReceipt(task, filed);
        }
        if (task.policy().optedIn() && task.definition().hasReporter()) {
            return Optional.of(
                    task.receiptStatus() instanceof ReceiptStatus.Unread unread
                            ? "its receipt could not be read: " + unread.why()
                            : "it has sent no receipt that can be read");
        }
        if (task.secrets().stream()
                .anyMatch(secret -> secret.file() != null
                        && unnamed(secret)
                        && !secret.file().equals("*"))) {
            return Optional.of("it has no reporter, and no label names the Vault path of its file");
        }
        if (namesItsPaths(task) || !usesVault(task)) {
            return Optional.empty();
        }
        return Optional.of(
                log != null && log.coverage() != LogCoverage.COVERED
                        ? "it seems to use Vault, and Vault's log does not cover it: "
                                + log.coverage().why()
                        : "it seems to use Vault, and no receipt, label or log says what it took");
    }

    static Optional<String> unconfirmedReload(List<TaskCredential> covered) {
        return covered.stream()
                        .anyMatch(entry -> entry.secret() != null
                                && entry.secret().holding().evidence() == Evidence.DELIVERED)
                ? Optional.of("it was told to reload, and nothing confirms that it did")
                : Optional.empty();
    }

    /** Even a task that started after the leak may be pinned to the old version, which only such evidence would show. */
    static Optional<String> unread(ObservedTask task, boolean readsThePath) {
        if (readsThePath
                && task.receiptStatus() instanceof ReceiptStatus.Missing
                && task.definition().hasReporter()
                && task.task().running()) {
            return Optional.of("its receipt has not arrived, and may show an old version");
        }
        LoggedTask log = task.log();
        boolean unread = task.receiptStatus() instanceof ReceiptStatus.Unread
                || (log != null && log.start() == LogCoverage.UNREADABLE);
        return unread
                ? Optional.of(
                        "its receipt or its entries of Vault's log could not be read, and may show a pinned version")
                : Optional.empty();
    }

    /** Whether its labels are all that says what it took from Vault. */
    static boolean knownByLabelsAlone(ObservedTask task) {
        LoggedTask log = task.log();
        return namesItsPaths(task) && !reports(task) && (log == null || log.coverage() != LogCoverage.COVERED);
    }

    private static Optional<String> ofReceipt(ObservedTask task, ReceiptStatus.Filed filed) {
        if (filed.problem() != null) {
            return Optional.of("its latest receipt " + filed.problem());
        }
        if (filed.receipt().files().isEmpty()) {
            return Optional.of("its receipt lists no file");
        }
        Stream<String> unlisted = task.secrets().stream()
                .filter(BlindSpots::unnamed)
                .flatMap(secret -> Stream.ofNullable(secret.file()))
                .filter(file -> filed.receipt().file(file).isEmpty());
        Stream<String> unexplained = filed.receipt().files().stream()
                .filter(file -> !explained(file, task))
                .map(Receipt.File::path);
        return Stream.concat(unlisted, unexplained).findFirst().map(file -> "nothing says what went into " + file);
    }

    private static boolean explained(Receipt.File file, ObservedTask task) {
        if (Stream.concat(task.secrets().stream(), task.policy().ignored().stream())
                .anyMatch(secret -> file.path().equals(secret.file()) && !unnamed(secret))) {
            return true;
        }
        Stream<Render> loaded = task.held().stream()
                .filter(secret -> file.path().equals(secret.policy().file()))
                .flatMap(secret -> Stream.ofNullable(secret.holding().loaded()));
        List<Render> renders =
                Stream.concat(Stream.ofNullable(file.rendered()), loaded).toList();
        return !renders.isEmpty()
                && renders.stream()
                        .allMatch(render -> render.origins() != null
                                && render.unleased().stream().allMatch(part -> part.path() != null)
                                && !(render.origins().isEmpty()
                                        && render.unleased().isEmpty()
                                        && task.mentionsVault()));
    }

    private static boolean unnamed(SecretPolicy secret) {
        return secret.paths().isEmpty() && !secret.driftOnly();
    }

    private static boolean reports(ObservedTask task) {
        return task.receiptStatus() instanceof ReceiptStatus.Filed;
    }

    private static boolean namesItsPaths(ObservedTask task) {
        return task.held().stream()
                .anyMatch(secret ->
                        !secret.policy().paths().isEmpty() && secret.policy().valueFrom() == null);
    }

    private static boolean usesVault(ObservedTask task) {
        LoggedTask log = task.log();
        return task.mentionsVault()
                // Its owner has had it watched, and only the log could say for what.
                || task.held().stream().anyMatch(secret -> secret.holding().coverage() != null)
                || task.definition().hasReporter()
                || (log != null && log.showsUseOfVault());
    }
}
