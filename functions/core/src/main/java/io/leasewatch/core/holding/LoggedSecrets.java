package io.leasewatch.core.holding;

import io.leasewatch.core.policy.LogPolicy;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.vaultlog.LogCoverage;
import io.leasewatch.core.vaultlog.LoggedTask;
import io.leasewatch.core.vaultlog.Read;
import io.leasewatch.core.vaultlog.Reads;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The secrets of a task that only Vault's audit log names: one for each path that no label or receipt accounts for.
 *
 * @param ignored those that a label says not to watch
 */
record LoggedSecrets(List<HeldSecret> watched, List<SecretPolicy> ignored) {
    /** Stands for the secrets of a task that has opted in, when neither its labels nor the log name any. */
    private static final String NONE_SEEN = "(vault log)";

    static LoggedSecrets of(TaskEvidence task, Holdings holdings, List<HeldSecret> labelled) {
        var found = new LoggedSecrets(new ArrayList<>(), new ArrayList<>());
        LoggedTask log = task.log();
        LogPolicy labels = task.policy().log();
        SecretPolicy any = labels == null ? null : labels.anyPath();
        // An unread receipt may overrule any of the log's paths. Its files then make the task unknown.
        boolean unreadFiles = task.receiptStatus() instanceof ReceiptStatus.Unread
                && labelled.stream().anyMatch(secret -> secret.policy().file() != null);
        if (log == null || labels == null || any == null || unreadFiles) {
            return found;
        }
        // The receipt shows whether the app has loaded a file with no sources, so the log need only show what is in it
        // now.
        boolean holdsLatest =
                labels.holdLatest().contains(any.name()) || renders(task).anyMatch(render -> render.origins() == null);
        var evidence = new LoggedReads(task);
        for (Reads reads : log.paths()) {
            Read read = reads.latest();
            LogCoverage coverage = LogCoverage.of(read);
            boolean shown = coverage == LogCoverage.COVERED;
            SecretPolicy secret =
                    secret(any, LogPolicy.nameOf(read.source()), shown ? List.of(read.source()) : List.of());
            if (labels.ignored().contains(secret.name())) {
                found.ignored.add(secret);
            } else if (!accountedFor(read, task, labelled)
                    && !reads.distinct().stream().allMatch(each -> evidence.takenByAJob(each, log))) {
                found.watched.add(holdings.decide(
                        secret,
                        shown ? evidence.about(secret, log, List.of(reads), holdsLatest) : unseen(task, coverage)));
            }
        }
        // An entry that was cut may have been the only read of its path, whatever else the labels name.
        boolean unseen = (log.start() == LogCoverage.CUT_ENTRY && task.files().isEmpty() && found.watched.isEmpty())
                || (task.policy().optedIn() && labelled.isEmpty() && log.paths().isEmpty());
        boolean unmatched = log.readsWithoutLogin()
                .anyMatch(read -> !labels.ignored().contains(LogPolicy.nameOf(read.source()))
                        && !accountedFor(read, task, labelled));
        boolean usesVault = log.readsWithoutLogin().findAny().isEmpty()
                && (!log.withoutLogin().isEmpty()
                        || (task.policy().optedIn() && task.definition().mentionsVault()));
        boolean unexplained = usesVault
                && task.files().isEmpty()
                && labelled.stream().allMatch(secret -> secret.policy().valueFrom() != null);
        if (unseen || ((unmatched || unexplained) && log.start() != LogCoverage.COVERED && found.watched.isEmpty())) {
            found.watched.add(holdings.decide(secret(any, NONE_SEEN, List.of()), unseen(task, log.start())));
        }
        return found;
    }

    private static Optional<Holding> unseen(TaskEvidence task, LogCoverage why) {
        return Optional.of(Holding.byLog(task.task().createdAt(), List.of(), why));
    }

    /** Whether the path is ignored, or is judged under another secret. */
    private static boolean accountedFor(Read read, TaskEvidence task, List<HeldSecret> labelled) {
        // Times say little about a lease or a certificate, so a label that has only times does not account for one.

        Stream<SecretPolicy> naming = Stream.concat(
                task.policy().ignored().stream(),
                labelled.stream()
                        .filter(secret -> secret.holding().coverage() != null
                                || (!read.issued() && secret.policy().valueFrom() == null))
                        .map(HeldSecret::policy));
        return naming.flatMap(secret -> secret.paths().stream()).anyMatch(read::isNamedBy)
                || renders(task)
                        .anyMatch(render -> render.knownOrigins().stream().anyMatch(read::isNamedBy)
                                || render.unleased().stream()
                                        .anyMatch(part -> read.path().equals(part.path())));
    }

    private static Stream<Render> renders(TaskEvidence task) {
        return task.files().stream().map(Receipt.File::rendered).filter(Objects::nonNull);
    }

    private static SecretPolicy secret(SecretPolicy any, String name, List<VaultPath> paths) {
        return new SecretPolicy(any.container(), name, paths, null, false, null, any.options(), false);
    }
}
