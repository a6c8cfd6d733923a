package io.leasewatch.cli.control;

import io.leasewatch.cli.account.Places;
import io.leasewatch.cli.report.ServiceName;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.state.Control;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Holds every remedy for a while. */
@Command(
        name = "pause",
        description = {
            "Pause restarts and reloads of one service, or of all.",
            "Stale tasks are still reported, and still raise alarms. A restart that has already begun goes on. The pause applies even when a credential is about to expire."
        },
        footer = "  leasewatch pause prod/api --for 2h --reason \"database migration\"")
public final class PauseCommand extends ControlCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "SERVICE",
            description = "The service, as NAME or CLUSTER/NAME. Default: every service.")
    private @Nullable ServiceName service;

    @Option(
            names = "--for",
            required = true,
            paramLabel = "DURATION",
            description = "How long the pause lasts, such as 30m, 2h or 1d.")
    private Duration length = Duration.ZERO;

    @Option(
            names = "--reason",
            paramLabel = "WHY",
            description = "Your reason. It is kept in the history, and shown by audit and explain.")
    private String reason = Controls.NO_REASON;

    @Override
    protected int run(Places places, Terminal terminal) {
        Controls.check(reason);
        int code = places.order(terminal, (account, screen) -> {
            String which = checked(service, account);
            Control pause = new Controls(account, reason).give(Control.Kind.PAUSE, Controls.target(service), length);
            screen.line(
                    "Paused " + which + " until " + Text.when(Objects.requireNonNull(pause.until()), pause.at()) + ".");
        });
        terminal.out()
                .line("To end it sooner: leasewatch resume" + (service == null ? "" : " " + service)
                        + places.options());
        return code;
    }
}
