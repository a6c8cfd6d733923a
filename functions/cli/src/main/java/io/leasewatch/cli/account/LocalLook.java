package io.leasewatch.cli.account;

import io.leasewatch.adapters.Connections;
import io.leasewatch.core.audit.Audit;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.check.FleetCheck;
import io.leasewatch.core.leak.Holders;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.vaultlog.VaultLog;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reads ECS, the table and Vault from this machine. */
final class LocalLook implements Look {
    private static final Duration LONGEST = Duration.ofHours(1);

    private final Connections connections;
    private final Settings settings;
    private final FleetCheck check;

    /** @param log absent for the stack's own, if it has one */
    LocalLook(Connections connections, Settings settings, @Nullable VaultLog log) {
        this.connections = connections;
        this.settings = settings;
        this.check = connections.check(log == null ? connections.vaultLog().orElse(null) : log);
    }

    @Override
    public Report audit() {
        return audit(true, LONGEST);
    }

    Report audit(boolean asDeployed, Duration timeout) {
        return new Audit(check)
                .run(settings, asDeployed, connections.region(), Instant.now().plus(timeout));
    }

    @Override
    public HoldersReport holders(Holders.Query query) {
        return connections
                .holderSearch(check)
                .run(query, settings, true, Instant.now().plus(LONGEST));
    }

    @Override
    public int tasksRead() {
        return check.progress().tasks();
    }
}
