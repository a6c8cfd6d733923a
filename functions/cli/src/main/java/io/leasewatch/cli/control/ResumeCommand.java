package io.leasewatch.cli.control;

import io.leasewatch.cli.account.Places;
import io.leasewatch.cli.account.PlacesCommand;
import io.leasewatch.cli.report.ServiceName;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.core.state.Control;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Ends a pause. */
@Command(
        name = "resume",
        description = "End a pause, so that restarts and reloads go on.",
        footer = "  leasewatch resume prod/api --reason \"migration done\"")
public final class ResumeCommand extends PlacesCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "SERVICE",
            description = "The service, written as it was for pause. Without it, the pause of all services ends.")
    private @Nullable ServiceName service;

    @Option(
            names = "--reason",
            paramLabel = "WHY",
            description = "Your reason. It is kept in the history, with your AWS identity.")
    private String reason = Controls.NO_REASON;

    @Override
    protected int run(Places places, Terminal terminal) {
        Controls.check(reason);
        return places.order(
                terminal, (account, screen) -> new Controls(account, reason).end(Control.Kind.PAUSE, service, screen));
    }
}
