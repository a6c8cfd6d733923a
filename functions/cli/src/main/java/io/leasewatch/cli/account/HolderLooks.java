package io.leasewatch.cli.account;

import io.leasewatch.adapters.Connections;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.core.audit.HolderSearch;
import io.leasewatch.core.leak.Holders;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.vaultlog.VaultLog;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks who holds a secret, as often as is needed: through the stack's function if there is one, or else from here. */
public final class HolderLooks {
    private static final Duration LONGEST = Duration.ofHours(1);

    private final Function<Holders.Query, HoldersReport> look;
    private final Supplier<String> status;

    private HolderLooks(Function<Holders.Query, HoldersReport> look, Supplier<String> status) {
        this.look = look;
        this.status = status;
    }

    /**
     * @param clusters empty for those that the stack watches, or else all
     * @param log a log that the operator gave, which the stack's function can't read
     */
    public static HolderLooks of(Account account, List<String> clusters, @Nullable VaultLog log) {
        Optional<Stack> stack = account.stack();
        if (stack.isPresent() && log == null) {
            var function = AuditFunction.of(stack.get(), account.plain().configuration());
            return new HolderLooks(query -> function.holders(query, clusters), function::status);
        }
        Connections connections = account.connections();
        Settings settings = connections.configuration().settings().narrowedTo(clusters);
        var fleet = new CountingFleet(connections.fleet());
        HolderSearch search = connections.holderSearch(
                fleet, log == null ? connections.vaultLog().orElse(null) : log);
        return new HolderLooks(
                query -> search.run(query, settings, true, Instant.now().plus(LONGEST)), fleet::status);
    }

    public HoldersReport take(Holders.Query query) {
        return look.apply(query);
    }

    /** The same, with a line of progress. */
    public HoldersReport take(Holders.Query query, Terminal terminal) {
        return terminal.during(status, () -> take(query));
    }
}
