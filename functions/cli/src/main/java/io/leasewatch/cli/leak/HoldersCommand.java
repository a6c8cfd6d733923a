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
import io.leasewatch.core.leak.LogTakers;
import io.leasewatch.core.leak.Reconciliation;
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
            "After a leak, use --before to prove that the old secret is out of use. It then exits 0 if no task holds it, 1 if a task does, and 3 if a task might, an older lease in Vault is unaccounted for, or something could not be read."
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
                    "Count only what was issued or written before this time, such as 2026-01-31T09:00Z, or 2h for two hours ago.")
    private @Nullable String before;

    @Option(
            names = "--revocable",
            paramLabel = "FILE",
            description =
                    "With --before, write the ids of the leases, or the serials of the certificates, whose tasks are known to have stopped. Only you can read the file.")
    private @Nullable String revocable;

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
        if (revocable != null && before == null) {
            throw new UserError("--revocable lists what is older than a time; add the --before that replace printed");
        }
        RevocableFile file = revocable == null ? null : RevocableFile.at(revocable);
        List<String> names = clusters.names();
        LogTakers takers = logs.given() ? new LogTakers(query.path()) : null;
        VaultLog log = takers == null ? null : logs.read(places.own(), terminal, takers);
        Proof proof = Proof.of(new Looks(places, names, log).holders(query, terminal), takers, places, terminal);
        HoldersReport report = proof.report();
        switch (format) {
            case TABLE -> HoldersTable.print(report, terminal.out());
            case JSON -> terminal.out().writer().println(Text.json(report));
            case CSV -> HoldersCsv.print(report, terminal.out().writer());
        }
        report.warnings().forEach(warning -> terminal.remark("warning: " + warning));
        if (file != null) {
            return write(proof, file, terminal);
        }
        return before == null ? (report.gaps().isEmpty() ? 0 : 3) : report.proof();
    }

    private static int write(Proof proof, RevocableFile file, Terminal terminal) {
        Reconciliation vault = proof.report().vault();
        if (vault == null) {
            throw new UserError(
                    "--revocable is for leases and certificates, and this path gives neither; disable the old value in the system that checks it");
        }
        file.write(proof.revocable());
        boolean whole = vault.unchecked().isEmpty();
        terminal.remark("Wrote the %d that %s safe to revoke to %s."
                        .formatted(vault.safe(), vault.safe() == 1 ? "is" : "are", file.path())
                + (whole && vault.held() + vault.unaccounted().size() == 0
                        ? ""
                        : " Whatever is not in it is still leaked."));
        return proof.report().proof() == 0 && !whole ? 3 : proof.report().proof();
    }

    static Instant time(String typed, Instant now) {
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
