package io.leasewatch.cli.control;

import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.Places;
import io.leasewatch.cli.report.ServiceName;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.core.UserError;
import io.leasewatch.core.state.Control;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Clears a breaker, or the remembered Vault cluster. */
@Command(
        name = "reset",
        description = {
            "Retry a service after failures, or accept a new Vault cluster.",
            "leasewatch stops acting on a service after repeated failures. Fix the cause first, because the next sweep tries again."
        },
        footer = {
            "  leasewatch reset prod/api --reason \"fixed the Agent template\"",
            "  leasewatch reset --vault --reason \"failed over to the standby\""
        })
public final class ResetCommand extends ControlCommand {
    @Parameters(arity = "0..1", paramLabel = "SERVICE", description = "The service to retry, as NAME or CLUSTER/NAME.")
    private @Nullable ServiceName service;

    @Option(
            names = "--vault",
            description =
                    "After a failover, trust the next Vault cluster that answers. Tasks whose leases it does not know will be restarted.")
    private boolean vault;

    @Option(
            names = "--reason",
            paramLabel = "WHY",
            description = "Your reason. It is kept in the history, with your AWS identity.")
    private String reason = Controls.NO_REASON;

    @Override
    protected int run(Places places, Terminal terminal) {
        Account account = places.only(name());
        var orders = new Controls(account, reason);
        if (vault == (service != null)) {
            throw new UserError("give either a SERVICE to retry, or --vault after a failover");
        }
        if (vault) {
            orders.give(Control.Kind.RESET_VAULT, Control.EVERYTHING, null);
            terminal.out()
                    .line("The next sweep will trust the Vault cluster that answers it, and remember that cluster.");
        } else {
            // A page can outlast its service, and prints this command.
            boolean remembered = service != null
                    && !new Services(account).remembered(service).isEmpty();
            String which = remembered ? Controls.target(service) : checked(service, account);
            orders.give(Control.Kind.RESET, Controls.target(service), null);
            terminal.out().line("The next sweep will forget the failures of " + which + ", and may try again.");
        }
        return 0;
    }
}
