package io.leasewatch.core.holding;

import io.leasewatch.core.fleet.Host;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.policy.Policy;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.vaultlog.LoggedTask;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A task with all that is stored about it.
 *
 * @param host looked up only if a command may have to be sent through the host
 * @param held each watched secret, with its credentials
 * @param unwatched the rest of its credentials
 * @param log what Vault's audit log shows of it; absent unless the log is used
 */
public record ObservedTask(
        Task task,
        TaskDefinition definition,
        Policy policy,
        ReceiptStatus receiptStatus,
        List<Delivery> deliveries,
        @Nullable Host host,
        List<HeldSecret> held,
        List<HeldSecret> unwatched,
        @Nullable LoggedTask log) {

    /** Works out what the task holds, from all of its evidence. */
    public static ObservedTask of(TaskEvidence task, @Nullable Host host) {
        var holdings = new Holdings(task);
        List<HeldSecret> labelled = holdings.ofLabels();
        var logged = LoggedSecrets.of(task, holdings, labelled);
        List<HeldSecret> held =
                Stream.concat(labelled.stream(), logged.watched().stream()).toList();
        Policy policy = task.log() == null
                ? task.policy()
                : task.policy()
                        .with(logged.watched().stream().map(HeldSecret::policy).toList(), logged.ignored());
        return new ObservedTask(
                task.task(),
                task.definition(),
                policy,
                task.receiptStatus(),
                task.deliveries(),
                host,
                held,
                new CredentialList(task).unwatched(held),
                task.log());
    }

    /** Whether its task definition shows a Vault Agent or another client of Vault. */
    public boolean mentionsVault() {
        return definition.mentionsVault();
    }

    /** The policy's secrets, and one for each of the receipt's files where the labels name none. */
    public List<SecretPolicy> secrets() {
        return held.stream().map(HeldSecret::policy).toList();
    }

    /** The injected secrets that are not watched, and that ECS still has to fetch before it can start a new task. */
    public List<SecretPolicy> neededOnlyToStart() {
        if (!policy.optedIn()) {
            return List.of();
        }
        return Stream.concat(
                        policy.ignored().stream().filter(secret -> secret.valueFrom() != null),
                        policy.secrets().stream().filter(secret -> givenToAStoppedContainer(secret, task)))
                .toList();
    }

    /** A container that has finished, such as a migration, no longer holds what ECS gave it. */
    static boolean givenToAStoppedContainer(SecretPolicy secret, Task task) {
        return secret.valueFrom() != null
                && task.container(secret.container())
                        .filter(Task.Container::stopped)
                        .isPresent();
    }

    public Containers containers() {
        return new Containers(task, definition);
    }
}
