package io.leasewatch.cli.audit;

import io.leasewatch.cli.account.Choices;
import io.leasewatch.cli.account.Clusters;
import io.leasewatch.cli.account.Looks;
import io.leasewatch.cli.account.Places;
import io.leasewatch.cli.account.PlacesCommand;
import io.leasewatch.cli.report.CoverageShortfall;
import io.leasewatch.cli.report.Format;
import io.leasewatch.cli.report.Grouping;
import io.leasewatch.cli.report.Selection;
import io.leasewatch.cli.report.ServiceName;
import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.vaultlog.VaultLogOptions;
import io.leasewatch.core.UserError;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.finding.Verdict;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Reports on every task. */
@Command(
        name = "audit",
        description = {
            "List the tasks that hold stale secrets. Changes nothing.",
            "With nothing deployed, it reads ECS and Vault from this machine. With --table, it also uses what tasks have reported about their secret files. With --stack, the stack runs the audit, so you need no access to Vault.",
            "Exits 0 if every watched task is fresh, 1 if a task is stale, 3 if something could not be checked or nothing is watched, and 2 on an error."
        },
        footer = {
            "  leasewatch audit --cluster prod --verdict stale",
            "  leasewatch audit --stack leasewatch --at-risk",
            "  leasewatch audit --vault-log audit.log.1.gz --vault-log audit.log",
            "  leasewatch audit --stack leasewatch --format html > audit.html"
        })
public final class AuditCommand extends PlacesCommand {
    private static final int INCOMPLETE = 3;

    @Mixin
    private Clusters clusters = new Clusters();

    @Option(
            names = "--service",
            split = ",",
            paramLabel = "SERVICE",
            description = "Audit only these services, each given as NAME or CLUSTER/NAME.")
    private List<ServiceName> services = new ArrayList<>();

    @Option(
            names = "--verdict",
            split = ",",
            paramLabel = "VERDICT",
            completionCandidates = Verdicts.class,
            description =
                    "List only the tasks with this verdict: stale, unknown or fresh. The totals and the exit code still count every task.")
    private List<Verdict> verdicts = new ArrayList<>();

    @Option(
            names = "--owner",
            paramLabel = "OWNER",
            description = "Audit only the services whose owner tag has this value. Repeat it for more owners.")
    private List<String> owners = new ArrayList<>();

    @Option(
            names = "--at-risk",
            description =
                    "List only the tasks that need a person, because leasewatch can't fix them in time. The totals and the exit code still count every task.")
    private boolean atRisk;

    @Option(
            names = "--require-coverage",
            description =
                    "Also exit 3 if a task uses Vault and is not watched, or if a Vault secret was not checked against Vault (depth source).")
    private boolean requireCoverage;

    @Option(
            names = "--group-by",
            paramLabel = "WHAT",
            completionCandidates = Groupings.class,
            description = "Give the table a row for each service (the default), secret or owner.")
    private Grouping grouping = Grouping.SERVICE;

    @Option(
            names = "--summary",
            description = "Print only the most urgent owners, secrets and services, and the totals.")
    private boolean summary;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            completionCandidates = Formats.class,
            description = "table (the default), json, csv or html.")
    private Format format = Format.TABLE;

    @Mixin
    private VaultLogOptions logs = new VaultLogOptions();

    @Override
    protected int run(Places places, Terminal terminal) {
        check();
        Report whole = new Looks(
                        places, clusters.holding(services), logs.readFor(places, clusters.holding(services), terminal))
                .audit(terminal);
        Report report = Selection.ofOwners(Selection.ofServices(whole, services), owners);
        write(Selection.showing(atRisk ? Selection.atRisk(report) : report, verdicts), terminal.out());
        if (atRisk && report.mode() == null && !places.stackNamed()) {
            terminal.remark(
                    "No stack was read, so this list lacks the tasks that a pause or a failed restart puts at risk. Pass --stack to include them.");
        } else if (atRisk && report.summary().atRisk() == 0) {
            terminal.remark(report.gaps().isEmpty() ? "No task is at risk." : "No task that could be read is at risk.");
        }
        List<String> shortfall = requireCoverage ? CoverageShortfall.of(report) : List.of();
        shortfall.forEach(line -> terminal.remark("Coverage is incomplete. " + line));
        return report.exitCode() == 0 && !shortfall.isEmpty() ? INCOMPLETE : report.exitCode();
    }

    private void check() {
        boolean grouped = grouping != Grouping.SERVICE;
        if (format != Format.TABLE && (summary || grouped)) {
            throw new UserError((summary ? "--summary" : "--group-by")
                    + " shapes only the table; leave it out, or leave out --format");
        }
        if (summary && grouped) {
            throw new UserError("--summary already groups by secret and by owner; leave out --group-by");
        }
    }

    private void write(Report shown, Screen screen) {
        if (summary) {
            Format.writeSummary(shown, screen);
        } else if (format == Format.TABLE) {
            Format.writeTable(shown, grouping, screen);
        } else {
            format.write(shown, screen);
        }
    }

    static final class Groupings extends Choices {
        Groupings() {
            super(Grouping.values());
        }
    }

    static final class Formats extends Choices {
        Formats() {
            super(Format.values());
        }
    }

    static final class Verdicts extends Choices {
        Verdicts() {
            super(Verdict.values());
        }
    }
}
