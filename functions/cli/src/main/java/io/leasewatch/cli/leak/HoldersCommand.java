package io.leasewatch.cli.leak;

import io.leasewatch.cli.account.Choices;
import io.leasewatch.cli.account.Clusters;
import io.leasewatch.cli.account.Looks;
import io.leasewatch.cli.account.Places;
import io.leasewatch.cli.account.PlacesCommand;
import io.leasewatch.cli.control.ListFormat;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.cli.terminal.TypedTime;
import io.leasewatch.cli.vaultlog.VaultLogOptions;
import io.leasewatch.core.UserError;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.leak.Holders;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import io.leasewatch.core.vaultlog.VaultLog;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Lists the tasks that hold a secret, and proves that none is left. */
@Command(
        name = "holders",
        description = {
            "List the tasks that hold a secret from a path. Changes nothing.",
            "It includes tasks that are starting, draining or not opted in. A task that uses Vault, and whose secrets leasewatch can't see, is listed as a possible holder.",
            "After a leak, use --before to prove that the old secret is out of use. It then exits 0 if no task holds it, 1 if a task does, and 3 if a task might or something could not be read."
        },
        footer = {
            "  leasewatch holders database/creds/api",
            "  leasewatch holders secret/payments --before 2026-01-31T09:00Z --format json"
        })
public final class HoldersCommand extends PlacesCommand {
    /** The time that {@code replace} prints may come from a clock that is a little ahead of this one. */
    private static final Duration CLOCK_ERROR = Duration.ofMinutes(5);

    @Parameters(
            paramLabel = "PATH",
            description = "A KV path, a role, a folder or a mount in Vault, or an injected secret's name or ARN.")
    private String path = "";

    @Option(
            names = "--before",
            paramLabel = "TIME",
            description =
                    "Count only secrets that were read before this time, such as 2026-01-31T09:00Z, or 2h for two hours ago.")
    private @Nullable String before;

    @Mixin
    private Clusters clusters = new Clusters();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            completionCandidates = Formats.class,
            description = "table (the default), json or csv.")
    private ListFormat format = ListFormat.TABLE;

    @Mixin
    private VaultLogOptions logs = new VaultLogOptions();

    @Override
    protected int run(Places places, Terminal terminal) {
        var query = new Holders.Query(SecretPath.parse(path), before == null ? null : time(before, Instant.now()));
        List<String> names = clusters.names();
        VaultLog log = logs.given() ? logs.read(places.own(), terminal) : null;
        HoldersReport report = new Looks(places, names, log).holders(query, terminal);
        switch (format) {
            case TABLE -> HoldersTable.print(report, terminal.out());
            case JSON -> terminal.out().writer().println(Text.json(report));
            case CSV -> HoldersCsv.print(report, terminal.out().writer());
        }
        report.warnings().forEach(warning -> terminal.remark("warning: " + warning));
        return before == null ? (report.gaps().isEmpty() ? 0 : 3) : report.proof();
    }

    private static Instant time(String typed, Instant now) {
        Instant time = TypedTime.parse("--before", typed, Duration.ZERO, now);
        if (time.isAfter(now.plus(CLOCK_ERROR))) {
            throw new UserError("--before " + Words.quote(typed) + " is in the future; it is now " + Times.format(now));
        }
        return time;
    }

    static final class Formats extends Choices {
        Formats() {
            super(ListFormat.values());
        }
    }
}
