package io.leasewatch.cli.account;

import io.leasewatch.adapters.Connections;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.leak.Holders;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.vaultlog.VaultLog;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the tasks of one account and Region: through the stack's function, or from this machine. */
public interface Look {
    /**
     * By the stack's function if a stack is named, and otherwise from here.
     *
     * @param clusters empty for those that the stack watches, or else all
     * @param log one that the operator gave, which the stack's function can't read
     */
    static Look at(Account account, List<String> clusters, @Nullable VaultLog log) {
        Optional<Stack> stack = account.stack();
        if (stack.isPresent() && log == null) {
            return AuditFunction.of(stack.get(), account.plain(), clusters);
        }
        Connections connections = account.connections();
        return new LocalLook(connections, connections.configuration().settings().narrowedTo(clusters), log);
    }

    /** An audit from this machine that plans with these settings, and not with the stack's. */
    static Report plannedWith(Connections connections, Settings settings, Duration timeout, Terminal terminal) {
        var look = new LocalLook(connections, settings, null);
        return terminal.during(look::status, () -> look.audit(false, timeout));
    }

    Report audit();

    HoldersReport holders(Holders.Query query);

    /** How far it has got, for a line of progress. */
    int tasksRead();

    default String status() {
        return status(tasksRead());
    }

    static String status(int tasksRead) {
        return tasksRead == 0 ? "Reading the tasks" : Text.count(tasksRead, "task") + " read";
    }
}
