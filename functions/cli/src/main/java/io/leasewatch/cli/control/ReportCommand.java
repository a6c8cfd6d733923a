package io.leasewatch.cli.control;

import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.dynamodb.DynamoEventStore;
import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.AccountCommand;
import io.leasewatch.cli.account.Choices;
import io.leasewatch.cli.report.PeriodPage;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.period.PeriodReport;
import io.leasewatch.core.period.Periods;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Sums up a period for an auditor. */
@Command(
        name = "report",
        description = {
            "Write a report on a period, for an auditor.",
            "It shows how much was checked each day, what was stale and for how long, what leasewatch and operators did, and when leasewatch was not running."
        },
        footer = {
            "  leasewatch report --since 2026-01-01 --until 2026-03-31 > q1.html",
            "  leasewatch report --since 7d --format json"
        })
public final class ReportCommand extends AccountCommand {
    enum Format {
        HTML,
        JSON
    }

    @Option(
            names = "--since",
            paramLabel = "WHEN",
            description =
                    "The start of the period: a duration ago such as 90d, a date (UTC), or a time such as 2026-01-31T09:00Z. Default: 30d.")
    private String since = "30d";

    @Option(
            names = "--until",
            paramLabel = "WHEN",
            description =
                    "The end of the period, written as for --since. A date includes that whole day. Default: now.")
    private @Nullable String until;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            completionCandidates = Formats.class,
            description = "html (the default) or json.")
    private String format = "html";

    @Override
    protected int run(Account account, Terminal terminal) {
        // Rounded up, so that the period has whole seconds and includes this one.
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
        Period period = Period.parse(since, until, now);
        Format chosen = Words.parse(Format.class, format);
        PeriodReport report = terminal.during(() -> "Reading the history", () -> {
            DynamoEventStore eventStore = account.connections().eventStore();
            Store.Contents stored = account.store().contents();
            return new Periods(period.since(), period.until())
                    .report(
                            eventStore.history(period.since().minus(Periods.LOOK_BACK), now),
                            stored.services().stream().map(Store.Stored::state).toList(),
                            eventStore.days(LocalDate.ofInstant(period.since(), ZoneOffset.UTC), now),
                            stored.memory().lastSweep(),
                            now);
        });
        if (chosen == Format.JSON) {
            terminal.out().writer().println(Text.json(report));
        } else {
            Connections connections = account.connections();
            String name = account.stackName()
                    .or(() -> connections.configuration().get("LEASEWATCH_TABLE"))
                    .orElse("");
            PeriodPage.write(
                    report, name + " / " + connections.region(), terminal.out().writer());
        }
        return 0;
    }

    static final class Formats extends Choices {
        Formats() {
            super(Format.values());
        }
    }
}
