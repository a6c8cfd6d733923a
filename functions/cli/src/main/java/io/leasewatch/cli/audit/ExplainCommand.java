package io.leasewatch.cli.audit;

import io.leasewatch.cli.account.Clusters;
import io.leasewatch.cli.account.Looks;
import io.leasewatch.cli.account.Places;
import io.leasewatch.cli.account.PlacesCommand;
import io.leasewatch.cli.report.Explanation;
import io.leasewatch.cli.report.Selection;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.vaultlog.VaultLogOptions;
import io.leasewatch.core.audit.Report;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The audit of one service or task, in full. */
@Command(
        name = "explain",
        description = {
            "Explain why a service or task is stale, and what happens next.",
            "It shows each secret that the task holds. If a restart or reload is waiting, it says why, and what you can do about it. The exit codes are the same as for audit."
        },
        footer = "  leasewatch explain prod/api --stack leasewatch")
public final class ExplainCommand extends PlacesCommand {
    private static final Pattern CLUSTER = Pattern.compile("(?:arn:[^/]+/)?([\\w-]+)/[^/]+");

    @Parameters(
            paramLabel = "SERVICE|TASK",
            description =
                    "A service as NAME or CLUSTER/NAME, or a task as its ARN or the first 6 or more characters of its id.")
    private String subject = "";

    @Mixin
    private Clusters clusters = new Clusters();

    @Option(names = "--all", description = "Show every task. By default, tasks in the same state are shown once.")
    private boolean all;

    @Mixin
    private VaultLogOptions logs = new VaultLogOptions();

    @Override
    protected int run(Places places, Terminal terminal) {
        Matcher named = CLUSTER.matcher(subject);
        List<String> where = clusters.names().isEmpty() && named.matches() ? List.of(named.group(1)) : clusters.names();
        Report report = Selection.ofServiceOrTask(
                new Looks(places, where, logs.readFor(places, where, terminal)).audit(terminal), subject);
        new Explanation(report, terminal.out()).print(all);
        return report.exitCode();
    }
}
