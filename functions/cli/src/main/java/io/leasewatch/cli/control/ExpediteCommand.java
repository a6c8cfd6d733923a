package io.leasewatch.cli.control;

import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.Places;
import io.leasewatch.cli.report.ServiceName;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.UserError;
import io.leasewatch.core.state.Control;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Lifts the budget and the safety rules that yield, as after a breach. */
@Command(
        name = "expedite",
        description = {
            "Fix stale tasks without the usual waits, such as after a leak.",
            "It lifts the limit on how many services restart at once, and skips the waits that a near deadline would skip, such as for a maintenance window. leasewatch still keeps enough tasks healthy, restarts the services of a group one at a time, obeys pauses, and stops after repeated failures."
        },
        footer = "  leasewatch expedite --for 1h --reason \"INC-4211: leaked database password\"")
public final class ExpediteCommand extends ControlCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "SERVICE",
            description = "The service, as NAME or CLUSTER/NAME. Default: every service.")
    private @Nullable ServiceName service;

    @Option(names = "--for", paramLabel = "DURATION", description = "How long it lasts, such as 30m or 2h.")
    private @Nullable Duration length;

    @Option(names = "--cancel", description = "End an expedite early. Use it instead of --for.")
    private boolean cancel;

    @Option(
            names = "--reason",
            required = true,
            paramLabel = "WHY",
            description = "Your reason. It is kept in the history, with your AWS identity.")
    private String reason = "";

    @Override
    protected int run(Places places, Terminal terminal) {
        Account account = places.only(name());
        var orders = new Controls(account, reason);
        if (cancel == (length != null)) {
            throw new UserError("give either --for DURATION to begin an expedite, or --cancel to end one");
        }
        if (cancel) {
            orders.end(Control.Kind.EXPEDITE, service, terminal.out());
            return 0;
        }
        String which = checked(service, account);
        List<String> paused = orders.inForce(Control.Kind.PAUSE).stream()
                .map(pause -> Controls.inWords(pause.target()))
                .toList();
        Control order = orders.give(Control.Kind.EXPEDITE, Controls.target(service), length);
        terminal.out()
                .line("Expedited " + which + " until " + Text.when(Objects.requireNonNull(order.until()), order.at())
                        + ". It takes effect on the next sweep.");
        if (!paused.isEmpty()) {
            terminal.out()
                    .line("The pause of " + Text.some(paused, 10)
                            + " still blocks restarts and reloads; see: leasewatch resume --help");
        }
        if (account.deployedSettings().filter(settings -> !settings.enforcing()).isPresent()) {
            terminal.out()
                    .line(
                            "The stack is in observe mode and will not act. To act from this machine, run: leasewatch sweep");
        }
        return 0;
    }
}
