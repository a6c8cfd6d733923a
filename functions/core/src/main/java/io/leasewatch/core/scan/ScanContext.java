package io.leasewatch.core.scan;

import io.leasewatch.core.call.CallBudget;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.policy.Policy;
import io.leasewatch.core.vaultlog.VaultLog;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the scans of all clusters share during one observation.
 *
 * @param definitions reads each task definition once
 * @param policies from a task definition and its service's tags
 */
record ScanContext(
        Scope scope,
        boolean needsHosts,
        Workers workers,
        ScanProgress progress,
        CallBudget callBudget,
        ReceiptLookup receipts,
        @Nullable VaultLog vaultLog,
        SourceLookups lookups,
        Function<Task, TaskDefinition> definitions,
        BiFunction<TaskDefinition, Map<String, String>, Policy> policies) {}
