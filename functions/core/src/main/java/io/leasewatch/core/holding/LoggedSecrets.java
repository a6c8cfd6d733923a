package io.leasewatch.core.holding;

import io.leasewatch.core.policy.LogPolicy;
import io.leasewatch.core.policy.Policy;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.vaultlog.LogCoverage;
import io.leasewatch.core.vaultlog.LoggedTask;
import io.leasewatch.core.vaultlog.Read;
import io.leasewatch.core.vaultlog.Reads;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Adds Vault's audit log to what is known of a task: as evidence for the secrets that its labels name, and as a secret
 * for each other path that it read. A receipt wins over the log.
 */
public final class LoggedSecrets {
    /** Stands for the secrets of a task that has opted in, when neither its labels nor the log name any. */
    public static final String NONE_SEEN = "(vault log)";

    private final ObservedTask task;
    private final LoggedTask log;
    private final LogPolicy labels;

    private LoggedSecrets(ObservedTask task, LoggedTask log, LogPolicy labels) {
        this.task = task;
        this.log = log;
        this.labels = labels;
    }

    public static ObservedTask add(ObservedTask task, LoggedTask log) {
        LogPolicy labels = task.policy().log();
        return labels == null ? task : new LoggedSecrets(task, log, labels).observed();
    }

    private ObservedTask observed() {
        List<HeldSecret> held =
                new ArrayList<>(task.held().stream().map(this::named).toList());
        List<HeldSecret> added = new ArrayList<>();
        List<SecretPolicy> ignored = new ArrayList<>();
        SecretPolicy any = labels.anyPath();
        // If the receipt could not be read, it is not known which of the log's paths it would overrule.
        if (any != null && !(task.receiptStatus() instanceof ReceiptStatus.Unread)) {
            var evidence = new LoggedReads(task, log, secret -> holdsLatest(any) || hasFileWithoutSources());
            for (Reads reads : log.paths()) {
                SecretPolicy secret = secretFor(any, reads.latest());
                if (labels.ignored().contains(secret.name())) {
                    ignored.add(secret);
                } else if (!accountedFor(reads.latest(), held)) {
                    added.add(unnamed(secret, reads, evidence));
                }
            }
            if (task.policy().optedIn()
                    && held.isEmpty()
                    && added.isEmpty()
                    && log.paths().isEmpty()) {
                added.add(noneSeen(any));
            }
        }
        held.addAll(added);
        Policy policy =
                task.policy().with(added.stream().map(HeldSecret::policy).toList(), ignored);
        return new ObservedTask(
                task.task(),
                task.definition(),
                policy,
                task.receiptStatus(),
                task.deliveries(),
                task.host(),
                held,
                log);
    }

    /** Where the log lacks the task's start, its age says more about a secret that a label names. */
    private HeldSecret named(HeldSecret secret) {
        if (log.start() != LogCoverage.COVERED) {
            return secret;
        }
        return decide(secret.policy(), new LoggedReads(task, log, this::holdsLatest));
    }

    private HeldSecret unnamed(SecretPolicy secret, Reads reads, LoggedReads evidence) {
        LogCoverage coverage = LogCoverage.of(reads.latest());
        var alone = new LoggedTask(log.start(), List.of(reads), log.secrets(), log.arriving());
        return coverage == LogCoverage.COVERED
                ? decide(secret, new LoggedReads(task, alone, evidence.holdsLatest()))
                : unseen(secret, coverage);
    }

    private HeldSecret decide(SecretPolicy secret, LoggedReads evidence) {
        List<EvidenceSource> sources = new ArrayList<>(
                Holdings.sources(task.task(), task.definition(), task.receiptStatus(), task.deliveries()));
        sources.add(evidence);
        Holding holding = Holdings.decide(secret, task.task(), sources);
        boolean byLog = evidence.about(secret).filter(holding::equals).isPresent();
        return new HeldSecret(secret, holding, byLog ? evidence.fetched(secret) : null);
    }

    private HeldSecret noneSeen(SecretPolicy any) {
        return unseen(secret(any, NONE_SEEN, List.of()), log.start());
    }

    private HeldSecret unseen(SecretPolicy secret, LogCoverage why) {
        return new HeldSecret(
                secret,
                Holding.withoutFile(Evidence.INFERRED, task.task().createdAt(), List.of()),
                new Fetched(List.of(), why));
    }

    /** Whether the path is ignored, or is judged under another secret. */
    private boolean accountedFor(Read read, List<HeldSecret> held) {
        // Times say little about a lease or a certificate, so a label that has only times does not account for one.
        boolean expires = read.kind() == Read.Kind.LEASE || read.kind() == Read.Kind.CERTIFICATE;
        Stream<SecretPolicy> naming = Stream.concat(
                task.policy().ignored().stream(),
                held.stream()
                        .filter(secret -> secret.fetched() != null
                                || (!expires && secret.policy().valueFrom() == null))
                        .map(HeldSecret::policy));
        Stream<Credential> reported = reportedRenders().flatMap(render -> render.knownOrigins().stream());
        return naming.flatMap(secret -> secret.paths().stream()).anyMatch(read::isNamedBy)
                || reported.anyMatch(read::isNamedBy);
    }

    /** The receipt shows whether the app has loaded such a file, so the log need only show what the file holds now. */
    private boolean hasFileWithoutSources() {
        return reportedRenders().anyMatch(render -> render.origins() == null);
    }

    private Stream<Render> reportedRenders() {
        return task.receiptStatus() instanceof ReceiptStatus.Filed filed
                ? filed.receipt().files().stream().map(Receipt.File::rendered).filter(Objects::nonNull)
                : Stream.empty();
    }

    private boolean holdsLatest(SecretPolicy secret) {
        return labels.holdLatest().contains(secret.name());
    }

    private static SecretPolicy secretFor(SecretPolicy any, Read read) {
        boolean canBeAsked = LogCoverage.of(read) == LogCoverage.COVERED;
        return secret(any, LogPolicy.nameOf(read.source()), canBeAsked ? List.of(read.source()) : List.of());
    }

    private static SecretPolicy secret(SecretPolicy any, String name, List<VaultPath> paths) {
        return new SecretPolicy(any.container(), name, paths, null, false, null, any.options(), false);
    }
}
