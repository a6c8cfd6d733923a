package io.leasewatch.core.scan;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.CallBudget;
import io.leasewatch.core.call.Memo;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.TaskEvidence;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.receipt.Receipts;
import io.leasewatch.core.receipt.Sender;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Finds each task's receipt. Receipts are stored under the id of the role that sent them, and are looked up under the
 * id of the task's own role, so a receipt that another role sent is never found.
 */
final class ReceiptLookup {
    static final ReceiptStatus NOT_NEEDED = new ReceiptStatus.Missing("no receipt was looked for");
    private static final int MOST_EXPLAINED = 50;
    private static final String TABLE = "receipts";

    private final Fleet fleet;
    private final Scope scope;
    private final @Nullable Receipts receipts;
    private final CallBudget callBudget;
    private final AtomicInteger explanationsLeft;
    private final Memo<String, String> roleIds = new Memo<>();

    ReceiptLookup(Fleet fleet, @Nullable Receipts receipts, CallBudget callBudget, Scope scope) {
        this.scope = scope;
        this.callBudget = callBudget;
        this.fleet = fleet;
        this.receipts = receipts;
        this.explanationsLeft = new AtomicInteger(scope.audit() ? MOST_EXPLAINED : 0);
    }

    List<TaskEvidence> attach(List<TaskEvidence> page) {
        List<TaskEvidence> running =
                page.stream().filter(task -> scope.judges(task.task())).toList();
        Map<String, ReceiptStatus> receiptStatuses = receiptStatuses(
                running.stream().filter(ReceiptLookup::wantsReceipt).toList());
        Map<String, List<Delivery>> deliveries = new HashMap<>();
        List<String> reloading = running.stream()
                .filter(task -> task.policy().reloads())
                .map(task -> task.task().id())
                .toList();
        try {
            if (receipts != null && !reloading.isEmpty()) {
                deliveries.putAll(callBudget.call(TABLE, () -> receipts.deliveries(reloading)));
            }
        } catch (Unavailable e) {
            reloading.forEach(id -> receiptStatuses.put(id, new ReceiptStatus.Unread(e.why())));
        }
        return page.stream()
                .map(task -> task.withReceipt(
                        receiptStatuses.getOrDefault(task.task().id(), NOT_NEEDED),
                        deliveries.getOrDefault(task.task().id(), List.of())))
                .toList();
    }

    /** A receipt that no secret needs is read too, to warn of the files in it that are not watched. */
    private static boolean wantsReceipt(TaskEvidence task) {
        return task.policy().needsReceipt()
                || (task.policy().optedIn() && task.definition().hasReporter());
    }

    private Map<String, ReceiptStatus> receiptStatuses(List<TaskEvidence> tasks) {
        Map<String, ReceiptStatus> receiptStatuses = new HashMap<>();
        Map<Sender, String> roles = new LinkedHashMap<>();
        for (TaskEvidence observed : tasks) {
            Task task = observed.task();
            String role = observed.roleArn();
            if (receipts == null) {
                receiptStatuses.put(
                        task.id(),
                        new ReceiptStatus.Missing("there is no table to read receipts from; set LEASEWATCH_TABLE"));
            } else if (role == null) {
                receiptStatuses.put(
                        task.id(),
                        new ReceiptStatus.Missing("the task has no task role to send receipts with; give it one"));
            } else {
                try {
                    roles.put(new Sender(roleIds.get(role, this::roleId), task.id()), role);
                } catch (Unavailable e) {
                    receiptStatuses.put(task.id(), new ReceiptStatus.Unread(e.why()));
                }
            }
        }
        if (receipts != null && !roles.isEmpty()) {
            read(receipts, roles, receiptStatuses);
        }
        return receiptStatuses;
    }

    /** The adapter may wait for IAM in vain and then give the last id that it knew, so a late answer counts as a failure. */
    private String roleId(String roleArn) {
        return callBudget.call("IAM", () -> fleet.roleId(roleArn), id -> true);
    }

    private void read(Receipts table, Map<Sender, String> roles, Map<String, ReceiptStatus> receiptStatuses) {
        try {
            Map<Sender, ReceiptStatus> found = callBudget.call(TABLE, () -> table.receiptStatuses(roles.keySet()));
            roles.forEach((sender, role) -> receiptStatuses.put(
                    sender.taskId(),
                    Objects.requireNonNullElseGet(found.get(sender), () -> missing(table, sender, role))));
        } catch (Unavailable e) {
            roles.keySet()
                    .forEach(sender -> receiptStatuses.putIfAbsent(sender.taskId(), new ReceiptStatus.Unread(e.why())));
        }
    }

    private ReceiptStatus missing(Receipts table, Sender sender, String role) {
        String none = "no receipt has come from the task's role " + Task.idOf(role);
        if (explanationsLeft.getAndDecrement() > 0
                && callBudget.call(TABLE, () -> table.rolesOf(sender.taskId())).stream()
                        .anyMatch(id -> !id.equals(sender.roleId()))) {
            return new ReceiptStatus.Missing(
                    none + ", and one from another role was not trusted; the reporter must use the task role");
        }
        return new ReceiptStatus.Missing(
                none + "; check that the reporter runs, and that the role may send to the receipt queue");
    }
}
