package io.leasewatch.cli.control;

import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.PlacesCommand;
import io.leasewatch.cli.report.ServiceName;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.fleet.ServiceId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that gives an order about one service, or all. */
abstract class ControlCommand extends PlacesCommand {
    @Option(names = "--force", order = 50, description = "Do not check that the service exists.")
    private boolean force;

    /** The target in words, once it is known to name a service that sweeps look at. */
    String checked(@Nullable ServiceName service, Account account) {
        if (service == null || force) {
            return Controls.inWords(Controls.target(service));
        }
        return Text.some(
                new Services(account)
                        .named(service).stream().map(ServiceId::toString).toList(),
                10);
    }
}
