package io.leasewatch.cli.control;

import io.leasewatch.adapters.dynamodb.DynamoEventStore;
import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.Choices;
import io.leasewatch.cli.account.Look;
import io.leasewatch.cli.account.Places;
import io.leasewatch.cli.account.PlacesCommand;
import io.leasewatch.cli.report.PeriodPage;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.period.PeriodReport;
import io.leasewatch.core.period.Periods;
import io.leasewatch.core.scan.Gap;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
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
public final class ReportCommand extends PlacesCommand {
    private record Several(int schema, List<PeriodReport> reports, List<Place> unread) {}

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
    protected int run(Places places, Terminal terminal) {
        // Rounded up, so that the period has whole seconds and includes this one.
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
        Period period = Period.parse(since, until, now);
        Format chosen = Words.parse(Format.class, format);
        Places.Results<PeriodReport> results = terminal.during(
                () -> "Reading the history" + (places.several() ? "; " + places.progress() : ""),
                () -> places.ask(account -> report(account, period, now)));
        results.answers().keySet().forEach(account -> account.warnOfDamage(terminal));
        List<PeriodReport> reports = List.copyOf(results.answers().values());
        if (chosen == Format.HTML) {
            PeriodPage.write(reports, results.unread(), terminal.out().writer());
        } else {
            terminal.out()
                    .writer()
                    .println(Text.json(
                            places.several()
                                    ? new Several(PeriodReport.SCHEMA, reports, results.unread())
                                    : reports.get(0)));
        }
        return results.sayWhatWasNotRead(terminal);
    }

    private static PeriodReport report(Account account, Period period, Instant now) {
        DynamoEventStore events = account.connections().eventStore();
        Store.Contents stored = account.store().contents();
        return new Periods(period.since(), period.until(), account.identified(), watched(account))
                .report(
                        events.history(period.since().minus(Periods.LOOK_BACK), now),
                        stored.services().stream().map(Store.Stored::state).toList(),
                        events.days(LocalDate.ofInstant(period.since(), ZoneOffset.UTC), now),
                        stored.memory().lastSweep(),
                        now);
    }

    /** The table has nothing on a service that was never stale, so this takes an audit. */
    private static PeriodReport.Watched watched(Account account) {
        try {
            Report audit = Look.at(account, List.of(), null).audit();
            return new PeriodReport.Watched(
                    audit.tasks().stream()
                            .filter(TaskReport::optedIn)
                            .map(task -> Text.service(task.cluster(), task.service()))
                            .distinct()
                            .sorted()
                            .toList(),
                    audit.gaps().stream().map(Gap::detail).findFirst().orElse(null));
        } catch (Unavailable e) {
            return new PeriodReport.Watched(List.of(), e.why());
        }
    }

    static final class Formats extends Choices {
        Formats() {
            super(Format.values());
        }
    }
}
