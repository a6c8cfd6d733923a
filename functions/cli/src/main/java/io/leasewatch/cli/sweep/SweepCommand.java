package io.leasewatch.cli.sweep;

import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.Connections;
import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.AccountCommand;
import io.leasewatch.cli.account.Clusters;
import io.leasewatch.cli.account.Look;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.UserError;
import io.leasewatch.core.audit.Audit;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.check.CheckResult;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.reload.Route;
import io.leasewatch.core.sweep.SweepResult;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Sweeps once. */
@Command(
        name = "sweep",
        description = {
            "Check every watched task once, and restart or reload the stale ones.",
            "This is called a sweep, and the stack runs one every minute. This one runs on this machine with your permissions, and acts even if the stack is in observe mode. It needs the stack's table, obeys the same safety rules and pauses, and takes a lock so that only one sweep acts at a time. A later sweep verifies the result.",
            "Exits 0 if it finished, 3 if another sweep held the lock or something could not be read or done, and 2 on an error."
        },
        footer = "  leasewatch sweep --stack leasewatch --cluster prod --dry-run")
public final class SweepCommand extends AccountCommand {
    private static final int UNFINISHED = 3;

    @Mixin
    private Clusters clusters = new Clusters();

    @Option(names = "--dry-run", description = "Show what would be done, and change nothing.")
    private boolean dryRun;

    @Option(
            names = "--budget",
            paramLabel = "N",
            description =
                    "How many services may be restarting at once. Default: LEASEWATCH_BUDGET, the stack's Budget, or 5.")
    private @Nullable Integer budget;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "The time limit of the sweep, from 15s to 1h. Default: 2m.")
    private Duration timeout = Duration.ofMinutes(2);

    @Option(
            names = "--wait",
            paramLabel = "DURATION",
            description = "How long to wait if another sweep is running. Default: 30s.")
    private Duration wait = Duration.ofSeconds(30);

    @Option(
            names = "--exec",
            description = "Send signals and scripts by ECS Exec. Default: LEASEWATCH_EXEC, or the stack's setting.")
    private boolean exec;

    @Option(
            names = "--run-command",
            paramLabel = "DOCUMENT",
            description =
                    "Send signals and scripts by SSM Run Command, with the stack's SSM document. Default: LEASEWATCH_RUN_COMMAND_DOCUMENT.")
    private @Nullable String document;

    @Override
    protected int run(Account given, Terminal terminal) {
        check();
        Account account = document == null ? given : given.with("LEASEWATCH_RUN_COMMAND_DOCUMENT", document);
        Connections connections = account.connections();
        Settings settings = settings(account, terminal);
        var results = new Results(terminal.out());
        if (dryRun) {
            Report report = Look.plannedWith(connections, settings, timeout, terminal);
            return results.planned(report) ? 0 : UNFINISHED;
        }
        SweepResult swept = new LockedSweep(connections.ports(), terminal).run(settings, by(account), timeout, wait);
        CheckResult check = swept.check();
        if (check == null) {
            terminal.remark(
                    "Another sweep holds the lock, so nothing was done. Try again, or raise --wait; if that sweep has died, its lock expires after its timeout.");
            return UNFINISHED;
        }
        if (!check.gaps().isEmpty()
                && check.observation().services().stream()
                        .allMatch(service -> service.tasks().isEmpty())) {
            throw new Unavailable(check.gaps().get(0).detail());
        }
        return results.done(Audit.report(check, connections.region()), swept) ? 0 : UNFINISHED;
    }

    private void check() {
        if (budget != null && (budget < 1 || budget > 1000)) {
            throw new UserError(
                    "--budget is " + budget + "; give a number from 1 to 1000, or --dry-run to restart nothing");
        }
        if (timeout.toSeconds() < 15 || timeout.toSeconds() > 3600) {
            throw new UserError("--timeout is " + Times.format(timeout) + "; give one from 15s to 1h");
        }
    }

    /** Where it is not told otherwise it keeps to the stack's clusters and budget: the table's lock covers no others. */
    private Settings settings(Account account, Terminal terminal) {
        Configuration configuration = account.connections().configuration();
        Settings set = configuration.settings();
        Optional<Settings> deployed = account.deployedSettings();
        int usualBudget = configuration.get("LEASEWATCH_BUDGET").isPresent()
                ? set.budget()
                : deployed.map(Settings::budget).orElse(set.budget());
        var settings = new Settings(
                        clusters.names().isEmpty() ? account.watchedClusters() : clusters.names(),
                        set.enforcing(),
                        Objects.requireNonNullElse(budget, usualBudget),
                        routes(configuration, deployed.map(Settings::routes).orElse(Set.of())),
                        set.ignoredSecrets(),
                        deployed.map(Settings::ownerTag).orElse(null))
                .withOwnerTag(set.ownerTag())
                .ignoring(deployed.map(Settings::ignoredSecrets).orElse(List.of()));
        if (!set.enforcing()) {
            terminal.remark("LEASEWATCH_MODE is observe, so this sweep only records what it finds.");
        }
        return settings;
    }

    /** A sweep that lacked one of the stack's routes would restart the services that the stack only signals. */
    private Set<Route> routes(Configuration configuration, Set<Route> ofStack) {
        Set<Route> routes = EnumSet.noneOf(Route.class);
        routes.addAll(configuration.settings().routes());
        if (exec
                || (ofStack.contains(Route.EXEC)
                        && configuration.get("LEASEWATCH_EXEC").isEmpty())) {
            routes.add(Route.EXEC);
        }
        if (ofStack.contains(Route.RUN_COMMAND) && routes.add(Route.RUN_COMMAND) && !dryRun) {
            throw new UserError(
                    "the stack sends signals by Run Command, and without it this sweep would restart instead;"
                            + " pass --stack, or --run-command with the stack's RunCommandDocument output");
        }
        return routes;
    }

    /** A sweep needs only the table, so it goes on if STS is out of reach. */
    private static String by(Account account) {
        try {
            return account.caller();
        } catch (Unavailable e) {
            return "command line of " + System.getProperty("user.name");
        }
    }
}
