package io.leasewatch.core.audit;

import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.text.Words;
import io.leasewatch.core.vaultlog.LoggedTask;
import org.jspecify.annotations.Nullable;

/** What a report says of a task from Vault's audit log. */
final class LogReport {
    private LogReport() {}

    /** Null unless the log is used. */
    static @Nullable String coverage(ObservedTask task) {
        LoggedTask log = task.log();
        return log == null ? null : Words.of(log.coverage());
    }

    static boolean showsReads(ObservedTask task) {
        return task.held().stream().anyMatch(held -> held.holding().coverage() != null);
    }
}
