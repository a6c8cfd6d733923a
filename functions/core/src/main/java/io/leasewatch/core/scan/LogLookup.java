package io.leasewatch.core.scan;

import io.leasewatch.core.holding.LoggedSecrets;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.vaultlog.LoggedTask;
import io.leasewatch.core.vaultlog.TaskKey;
import io.leasewatch.core.vaultlog.VaultLog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what Vault's audit log shows of a page of tasks. */
final class LogLookup {
    private LogLookup() {}

    /**
     * If the log can't be read, this throws, and the page becomes a gap. To go on without the log would make the
     * secrets that only it shows disappear, and close their findings.
     */
    static List<ObservedTask> attach(List<ObservedTask> page, @Nullable VaultLog log) {
        List<TaskKey> keys = page.stream()
                .filter(LogLookup::wanted)
                .map(task -> TaskKey.of(task.task()))
                .toList();
        if (log == null || keys.isEmpty()) {
            return page;
        }
        VaultLog.Excerpt excerpt = log.about(keys);
        return page.stream()
                .map(task ->
                        wanted(task) ? LoggedSecrets.add(task, LoggedTask.of(task.task(), role(task), excerpt)) : task)
                .toList();
    }

    private static boolean wanted(ObservedTask task) {
        return task.task().running() && task.policy().log() != null;
    }

    private static @Nullable String role(ObservedTask task) {
        String override = task.task().roleOverride();
        return override != null ? override : task.definition().roleArn();
    }
}
