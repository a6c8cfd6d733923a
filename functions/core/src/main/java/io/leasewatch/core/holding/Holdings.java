package io.leasewatch.core.holding;

import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.policy.Policy;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Receipt;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out, once, what one task holds. For each secret, the strongest evidence that says anything about it wins. */
final class Holdings {
    private final TaskEvidence task;
    private final boolean anyStopped;
    private final List<EvidenceSource> strongestFirst;

    Holdings(TaskEvidence task) {
        this.task = task;
        this.anyStopped = task.task().containers().stream().anyMatch(Task.Container::stopped);
        var files = new ReportedFiles(task.receiptStatus(), task.task().createdAt());
        this.strongestFirst = List.of(
                new DeliveredRender(files, task.deliveries()),
                new NotedLoad(files),
                new FirstRender(files),
                new LoggedReads(task),
                new DeliveryTime(
                        task.deliveries(),
                        task.task().createdAt(),
                        task.definition().hasAgent()));
    }

    /** The policy's secrets, and one for each of the receipt's files where the labels name none. */
    List<HeldSecret> ofLabels() {
        Policy policy = task.policy();
        List<String> files = task.files().isEmpty() && policy.optedIn()
                ? List.of("*")
                : task.files().stream().map(Receipt.File::path).toList();
        Stream<SecretPolicy> unnamed = policy.everyFile().stream()
                .flatMap(any -> files.stream()
                        .filter(file -> !policy.ignoresFile(file) && !onlyForAJob(file, any.container()))
                        .map(file -> new SecretPolicy(
                                any.container(), file, List.of(), file, false, null, any.options(), any.driftOnly())));
        return Stream.concat(policy.secrets().stream(), unnamed)
                .filter(secret -> !ObservedTask.givenToAStoppedContainer(secret, task.task()) && !ofAJob(secret))
                .map(secret -> decide(secret, Optional.empty()))
                .toList();
    }

    /**
     * With no evidence at all, the task's age is what is known: it read nothing before it was created.
     *
     * @param logged for a path that only the log names, what it shows
     */
    HeldSecret decide(SecretPolicy secret, Optional<Holding> logged) {
        Optional<Holding> found = logged;
        for (EvidenceSource source : strongestFirst) {
            found = found.or(() -> source.about(secret));
        }
        Holding holding = found.orElseGet(
                () -> Holding.withoutFile(Evidence.INFERRED, task.task().createdAt()));
        return new CredentialList(task).of(secret, holding);
    }

    /** Whether the file was loaded only by containers that have ended, and that share no volume with this one. */
    private boolean onlyForAJob(String path, String container) {
        return anyStopped
                && task.files().stream()
                        .filter(file ->
                                file.path().equals(path) && !file.loads().isEmpty())
                        .anyMatch(file -> file.loads().stream()
                                .allMatch(load -> task.containers().endedApartFrom(load.by(), container)));
    }

    /** Whether the secret is a file of a container that has ended, and that shares no volume with the app. */
    private boolean ofAJob(SecretPolicy secret) {
        return anyStopped
                && secret.file() != null
                && task.containers()
                        .endedApartFrom(
                                secret.container(), task.definition().app().name());
    }
}
