package io.leasewatch.core.holding;

import io.leasewatch.core.fleet.Host;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.policy.Policy;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.vaultlog.LoggedTask;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A task with all that is stored about it.
 *
 * @param host looked up only if a command may have to be sent through the host
 * @param held each watched secret, with what the process holds of it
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
        @Nullable LoggedTask log) {

    /** Works out what the task holds of each secret, once. */
    public static ObservedTask of(
            Task task,
            TaskDefinition definition,
            Policy policy,
            ReceiptStatus receiptStatus,
            List<Delivery> deliveries,
            @Nullable Host host) {
        return new ObservedTask(
                task,
                definition,
                policy,
                receiptStatus,
                deliveries,
                host,
                decide(
                        task,
                        watched(policy, receiptStatus),
                        Holdings.sources(task, definition, receiptStatus, deliveries)),
                null);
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
    private static boolean givenToAStoppedContainer(SecretPolicy secret, Task task) {
        return secret.valueFrom() != null
                && task.container(secret.container())
                        .filter(Task.Container::stopped)
                        .isPresent();
    }

    private static List<HeldSecret> decide(Task task, List<SecretPolicy> secrets, List<EvidenceSource> sources) {
        return secrets.stream()
                .filter(secret -> !givenToAStoppedContainer(secret, task))
                .map(secret -> new HeldSecret(secret, Holdings.decide(secret, task, sources), null))
                .toList();
    }

    private static List<SecretPolicy> watched(Policy policy, ReceiptStatus receiptStatus) {
        if (policy.everyFile().isEmpty()) {
            return policy.secrets();
        }
        List<String> files = receiptStatus instanceof ReceiptStatus.Filed filed
                        && !filed.receipt().files().isEmpty()
                ? filed.receipt().files().stream().map(Receipt.File::path).toList()
                : List.of("*");
        List<SecretPolicy> secrets = new ArrayList<>(policy.secrets());
        for (SecretPolicy any : policy.everyFile()) {
            files.stream()
                    .filter(file -> !policy.ignoresFile(file))
                    .forEach(file -> secrets.add(new SecretPolicy(
                            any.container(), file, List.of(), file, false, null, any.options(), any.driftOnly())));
        }
        return secrets;
    }
}
