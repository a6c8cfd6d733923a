package io.leasewatch.core.holding;

import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.policy.LogPolicy;
import io.leasewatch.core.policy.Policy;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.vaultlog.LoggedTask;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one task before its sources are asked.
 *
 * @param log what Vault's audit log shows of it; absent unless the log is used
 */
public record TaskEvidence(
        Task task,
        TaskDefinition definition,
        Policy policy,
        ReceiptStatus receiptStatus,
        List<Delivery> deliveries,
        @Nullable LoggedTask log) {
    /** The task's own IAM role. */
    public @Nullable String roleArn() {
        return task.roleOverride() != null ? task.roleOverride() : definition.roleArn();
    }

    public TaskEvidence withReceipt(ReceiptStatus status, List<Delivery> delivered) {
        return new TaskEvidence(task, definition, policy, status, delivered, log);
    }

    public TaskEvidence withLog(LoggedTask logged) {
        LogPolicy labels = policy.log();
        boolean latest = labels != null
                && labels.anyPath() != null
                && labels.holdLatest().contains(labels.anyPath().name());
        // An app that calls Vault itself may read a path only when it needs it.
        boolean onlyAgents = definition.hasAgent() && !containers().appUsesVault();
        LoggedTask shown =
                latest ? logged.forLatestReads() : onlyAgents ? logged.forAnAgentSince(task.runningSince()) : logged;
        return new TaskEvidence(task, definition, policy, receiptStatus, deliveries, shown);
    }

    /** The KV v2 paths that its receipt names. */
    public Stream<String> reportedKv2Paths() {
        return files().stream()
                .flatMap(file -> Stream.ofNullable(file.rendered()))
                .flatMap(render -> render.knownOrigins().stream())
                .filter(Credential.Kv2.class::isInstance)
                .map(Credential::path);
    }

    List<Receipt.File> files() {
        return receiptStatus instanceof ReceiptStatus.Filed filed
                ? filed.receipt().files()
                : List.of();
    }

    boolean stopped(String container) {
        return task.container(container).filter(Task.Container::stopped).isPresent();
    }

    Containers containers() {
        return new Containers(task, definition);
    }
}
