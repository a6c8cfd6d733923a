package io.leasewatch.core.audit;

import io.leasewatch.core.holding.HeldSecret;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.Key;
import io.leasewatch.core.text.Words;
import io.leasewatch.core.vaultlog.LoggedTask;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a report says of a task from Vault's audit log. */
final class LogReport {
    private LogReport() {}

    /** Null unless the log is used. */
    static @Nullable String coverage(ObservedTask task) {
        LoggedTask log = task.log();
        return log == null ? null : Words.of(log.coverage());
    }

    /** The labels that name each path which a task that has not opted in was seen to read. */
    static Map<String, String> labels(ObservedTask task) {
        Map<String, String> labels = new TreeMap<>();
        task.held().stream()
                .filter(held -> held.holding().coverage() != null)
                .map(HeldSecret::policy)
                .forEach(secret ->
                        secret.paths().forEach(path -> labels.put(Key.VAULT.label(secret.name()), path.toString())));
        return labels;
    }
}
