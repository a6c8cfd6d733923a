package io.leasewatch.core.holding;

import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.receipt.ReceiptStatus;
import java.util.Comparator;
import java.util.List;

/** Decides what a process holds: the strongest evidence that says anything about the secret wins. */
public final class Holdings {
    private Holdings() {}

    /** Every kind of evidence that there is about a task. */
    public static List<EvidenceSource> sources(
            Task task, TaskDefinition definition, ReceiptStatus receiptStatus, List<Delivery> deliveries) {
        var files = new ReportedFiles(receiptStatus, task.createdAt());
        return List.of(
                new DeliveredRender(files, deliveries),
                new NotedLoad(files),
                new FirstRender(files),
                new DeliveryTime(deliveries, task.createdAt(), definition.hasAgent()));
    }

    /** With no evidence at all, the task's age is what is known: it read nothing before it was created. */
    public static Holding decide(SecretPolicy secret, Task task, List<EvidenceSource> sources) {
        return sources.stream()
                .sorted(Comparator.comparing(EvidenceSource::strength).reversed())
                .flatMap(source -> source.about(secret).stream())
                .findFirst()
                .orElseGet(() -> Holding.withoutFile(Evidence.INFERRED, task.createdAt(), List.of()));
    }
}
