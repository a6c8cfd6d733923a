package io.leasewatch.core.scan;

import io.leasewatch.core.holding.TaskEvidence;
import io.leasewatch.core.source.VaultPath;
import io.leasewatch.core.vaultlog.LoggedTask;
import io.leasewatch.core.vaultlog.TaskKey;
import io.leasewatch.core.vaultlog.VaultLog;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds what Vault's audit log shows of a page of tasks. */
final class LogLookup {
    private LogLookup() {}

    /**
     * If the log can't be read, this throws, and the page becomes a gap. To go on without the log would make the
     * secrets that only it shows disappear, and close their findings.
     */
    static List<TaskEvidence> attach(List<TaskEvidence> page, @Nullable VaultLog log, Scope scope) {
        Predicate<TaskEvidence> wanted =
                task -> scope.judges(task.task()) && task.policy().log() != null;
        List<TaskKey> keys = page.stream()
                .filter(wanted)
                .map(task -> TaskKey.of(task.task()))
                .toList();
        if (log == null || keys.isEmpty()) {
            return page;
        }
        VaultLog.Excerpt excerpt = log.about(
                keys,
                page.stream()
                        .flatMap(TaskEvidence::reportedKv2Paths)
                        .flatMap(VaultPath::apiPaths)
                        .distinct()
                        .toList());
        return page.stream()
                .map(task ->
                        wanted.test(task) ? task.withLog(LoggedTask.of(task.task(), task.roleArn(), excerpt)) : task)
                .toList();
    }
}
