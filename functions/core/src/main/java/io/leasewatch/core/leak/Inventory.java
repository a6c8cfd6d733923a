package io.leasewatch.core.leak;

import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.Evidence;
import io.leasewatch.core.holding.HeldSecret;
import io.leasewatch.core.holding.Holding;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.source.Answers;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.vaultlog.LoggedTask;
import io.leasewatch.core.vaultlog.Read;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that one task is known to hold, whether it is watched or not. A leak does not spare an ignored secret. */
final class Inventory {
    /** What shows that a task holds a credential. */
    enum SeenIn {
        RECEIPT,
        VAULT_LOG,
        LABEL,
        TASK_DEFINITION
    }

    /** @param secret absent if it is not watched, so that no sweep would act for it */
    record Entry(HeldCredential credential, @Nullable SecretPolicy secret, Evidence evidence, SeenIn seenIn) {}

    private final ObservedTask task;
    private final Answers answers;
    private final HeldCredentials credentials;
    private final Instant created;

    Inventory(ObservedTask task, Answers answers) {
        this.task = task;
        this.answers = answers;
        this.credentials = new HeldCredentials(answers);
        this.created = task.task().createdAt();
    }

    List<Entry> all() {
        List<Entry> entries = new ArrayList<>();
        task.held().forEach(secret -> entries.addAll(of(secret)));
        addOthers(
                entries,
                files().flatMap(this::unwatchedRenders)
                        .flatMap(render ->
                                inRender(render, created).map(credential -> unwatched(credential, SeenIn.RECEIPT))));
        addOthers(entries, logged().map(credential -> unwatched(credential, SeenIn.VAULT_LOG)));
        addOthers(entries, injected().map(credential -> unwatched(credential, SeenIn.TASK_DEFINITION)));
        addOthers(
                entries,
                task.policy().ignored().stream()
                        .flatMap(secret -> secret.paths().stream()
                                .map(path -> credentials.labelled(path, secret.valueFrom(), created)))
                        .map(credential -> unwatched(credential, SeenIn.LABEL)));
        return entries;
    }

    /** What the task holds of one watched secret: what its process loaded, and what its file has now. */
    List<Entry> of(HeldSecret held) {
        SecretPolicy secret = held.policy();
        Holding holding = held.holding();
        List<Entry> entries = new ArrayList<>();
        BiConsumer<HeldCredential, SeenIn> add = (credential, seenIn) -> entries.add(new Entry(
                credential, secret, seenIn == SeenIn.RECEIPT ? holding.evidence() : Evidence.INFERRED, seenIn));
        List<Render> renders = renders(secret, holding);
        List<VaultPath> unreported = secret.paths().stream()
                .filter(path -> holding.held().stream().noneMatch(origin -> samePlace(origin, path)))
                .toList();
        for (Render render : renders) {
            // The time of a rewrite shows when a source was read only if the file has no other.
            boolean oneSource = render.knownOrigins().size() + render.unleased().size() + unreported.size() == 1;
            Instant since = Objects.requireNonNullElse(oneSource ? holding.rewrittenAt(render) : null, created);
            render.knownOrigins()
                    .forEach(origin -> add.accept(
                            credentials
                                    .named(origin, pins(secret, origin), since)
                                    .takenBy(render.at()),
                            SeenIn.RECEIPT));
            unleased(render, since).forEach(credential -> add.accept(credential, SeenIn.RECEIPT));
        }
        if (renders.isEmpty()) {
            holding.held()
                    .forEach(origin -> add.accept(
                            credentials
                                    .named(origin, pins(secret, origin), holding.since())
                                    .takenBy(holding.since()),
                            SeenIn.VAULT_LOG));
        }
        String valueFrom = secret.valueFrom();
        unreported.forEach(path -> add.accept(credentials.labelled(path, valueFrom, holding.since()), SeenIn.LABEL));
        if (valueFrom != null) {
            add.accept(credentials.injected(valueFrom, created), SeenIn.TASK_DEFINITION);
        }
        return entries;
    }

    /**
     * Every process of the container counts. A new version that left the file as it was changed nothing that the task
     * holds, so the older renders count too.
     */
    private List<Render> renders(SecretPolicy secret, Holding holding) {
        Render loaded = holding.loaded();
        if (loaded == null) {
            return List.of();
        }
        Stream<Render> alike = files().filter(file -> file.path().equals(secret.file()))
                .flatMap(file -> Stream.concat(Stream.ofNullable(file.first()), file.loads().stream()))
                .filter(load -> loaded.sameContent(load.render())
                        || (holding.evidence() == Evidence.CONFIRMED
                                && holding.loads().contains(load.identity())))
                .map(Load::render);
        return Stream.concat(alike, Stream.of(loaded, Objects.requireNonNullElse(holding.rendered(), loaded)))
                .distinct()
                .toList();
    }

    /** Those of a file that no secret names, and those that a container with no labels has loaded. */
    private Stream<Render> unwatchedRenders(Receipt.File file) {
        List<Holding> watched = task.held().stream()
                .filter(secret -> file.path().equals(secret.policy().file()))
                .map(HeldSecret::holding)
                .toList();
        Stream<Load> loads = watched.isEmpty() && file.loads().isEmpty()
                ? Stream.ofNullable(file.first())
                : file.loads().stream()
                        .filter(load -> !stopped(load.by())
                                && watched.stream()
                                        .noneMatch(each -> each.loads().contains(load.identity())));
        return Stream.concat(loads.map(Load::render), Stream.ofNullable(watched.isEmpty() ? file.rendered() : null));
    }

    private Stream<HeldCredential> inRender(Render render, Instant since) {
        return Stream.concat(
                render.knownOrigins().stream().map(origin -> credentials.named(origin, false, since)),
                unleased(render, since));
    }

    private Stream<HeldCredential> unleased(Render render, Instant since) {
        return render.unleased().stream()
                .flatMap(part -> Stream.ofNullable(part.path()))
                .map(path -> credentials.unleased(path, since));
    }

    /** The reads that no watched secret accounts for. What an Agent fetched later is in the task's files. */
    private Stream<HeldCredential> logged() {
        LoggedTask log = task.log();
        if (log == null) {
            return Stream.empty();
        }
        return log.paths().stream()
                .flatMap(reads -> reads.distinct().stream())
                .filter(read -> task.held().stream().noneMatch(secret -> accountsFor(secret.holding(), read)))
                .flatMap(read -> log.origins(read).stream()
                        .map(origin ->
                                credentials.named(origin, false, read.at()).takenBy(read.at())));
    }

    /** A receipt says what became of every read of its paths. The log says only that a later read replaced this one. */
    private static boolean accountsFor(Holding holding, Read read) {
        return holding.origins().anyMatch(read::isNamedBy)
                && (holding.loaded() != null || !read.at().isAfter(holding.since()));
    }

    private Stream<HeldCredential> injected() {
        return task.definition().containers().stream()
                .filter(container -> !stopped(container.name()))
                .flatMap(container -> container.injected().values().stream().sorted())
                .map(valueFrom -> credentials.injected(valueFrom, created));
    }

    /** Adds those that say something new: a source that no entry has, or something older from it. */
    private static void addOthers(List<Entry> entries, Stream<Entry> others) {
        others.forEachOrdered(other -> {
            HeldCredential credential = other.credential();
            boolean guess = other.seenIn() == SeenIn.LABEL;
            if (entries.stream()
                    .map(Entry::credential)
                    .noneMatch(known -> known.source().equals(credential.source())
                            && (guess
                                    || known.held().equals(credential.held())
                                    || (credential.version() == null
                                            && credential.serial() == null
                                            && !known.takenAt().isAfter(credential.takenAt()))))) {
                entries.add(other);
            }
        });
    }

    private static Entry unwatched(HeldCredential credential, SeenIn seenIn) {
        return new Entry(credential, null, Evidence.INFERRED, seenIn);
    }

    private Stream<Receipt.File> files() {
        return task.receiptStatus() instanceof ReceiptStatus.Filed filed
                ? filed.receipt().files().stream()
                : Stream.empty();
    }

    private boolean stopped(String container) {
        return task.task().container(container).filter(Task.Container::stopped).isPresent();
    }

    private boolean pins(SecretPolicy secret, Credential origin) {
        return origin instanceof Credential.Kv2 kv
                && secret.paths().stream().anyMatch(path -> path.pinned() == kv.version() && samePlace(origin, path));
    }

    private boolean samePlace(Credential origin, VaultPath path) {
        return answers.samePlace(origin.path(), path.path());
    }
}
