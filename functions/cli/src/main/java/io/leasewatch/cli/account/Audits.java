package io.leasewatch.cli.account;

import io.leasewatch.adapters.Connections;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.vaultlog.VaultLogOptions;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.vaultlog.VaultLog;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Takes an audit, and shows its progress. */
public final class Audits {
    private static final Duration LONGEST = Duration.ofHours(1);

    private Audits() {}

    /**
     * By the stack's function if a stack is named, and otherwise from here.
     *
     * @param clusters empty for those that the stack watches, or else all
     */
    public static Report take(Account account, List<String> clusters, Terminal terminal) {
        Optional<Stack> stack = account.stack();
        if (stack.isPresent()) {
            var function = AuditFunction.of(stack.get(), account.plain().configuration());
            return terminal.during(function::status, () -> function.run(clusters));
        }
        Settings set = account.connections().configuration().settings();
        return local(account.connections(), set.narrowedTo(clusters), true, LONGEST, terminal);
    }

    /** The same, but always from here if Vault's audit log is given, since the stack's function can't read that. */
    public static Report take(Account account, List<String> clusters, VaultLogOptions logs, Terminal terminal) {
        if (!logs.given()) {
            return take(account, clusters, terminal);
        }
        Connections connections = account.connections();
        Settings settings = connections.configuration().settings().narrowedTo(clusters);
        String region = connections.region();
        VaultLog log = logs.read(connections, terminal);
        var fleet = new CountingFleet(connections.fleet());
        return terminal.during(
                fleet::status,
                () -> connections
                        .audit(fleet, log)
                        .run(settings, true, region, Instant.now().plus(LONGEST)));
    }

    /** @param asDeployed whether to plan as the stack would, and not with these settings */
    public static Report local(
            Connections connections, Settings settings, boolean asDeployed, Duration timeout, Terminal terminal) {
        String region = connections.region();
        var fleet = new CountingFleet(connections.fleet());
        return terminal.during(
                fleet::status,
                () -> connections
                        .audit(fleet)
                        .run(settings, asDeployed, region, Instant.now().plus(timeout)));
    }
}
