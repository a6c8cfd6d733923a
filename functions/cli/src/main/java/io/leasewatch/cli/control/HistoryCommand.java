package io.leasewatch.cli.control;

import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.AccountCommand;
import io.leasewatch.cli.report.ServiceName;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.Mistake;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows what was found, done and ordered. */
@Command(
        name = "history",
        description = "Show what was found, done and verified, and by whom.",
        footer = {
            "  leasewatch history prod/api --since 7d",
            "  leasewatch history --since 2026-01-01 --format csv > history.csv"
        })
public final class HistoryCommand extends AccountCommand {
    private static final Duration LONGEST = Duration.ofDays(3650);

    @Parameters(
            arity = "0..1",
            paramLabel = "SERVICE",
            description = "Only this service, NAME or CLUSTER/NAME, and the orders that covered it.")
    private @Nullable ServiceName service;

    @Option(
            names = "--since",
            paramLabel = "WHEN",
            description = "A duration such as 7d, a date (UTC), or a time such as 2026-01-31T09:00Z. Default: 24h.")
    private String since = "24h";

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            completionCandidates = Listing.Names.class,
            description = "table (the default), json or csv.")
    private Listing format = Listing.TABLE;

    @Option(names = "--script-output", description = "Also show what change scripts printed. It may hold secrets.")
    private boolean scriptOutput;

    @Override
    protected int run(Account account, Terminal terminal) {
        Instant now = Instant.now();
        Instant start = start(since, now);
        List<Event> all = terminal.during(
                () -> "Reading the history",
                () -> account.connections().journal().history(start, now));
        List<Event> events = select(all, service, scriptOutput);
        History.write(events, format, terminal.out());
        if (events.stream().allMatch(event -> service != null && event.service() == null)) {
            terminal.remark(
                    "No events" + (service == null ? "" : " of " + service) + " since " + Times.format(start) + ".");
        }
        int hidden = select(all, service, true).size() - events.size();
        if (hidden > 0) {
            terminal.remark(
                    "The output of " + Text.count(hidden, "script") + " is left out; --script-output shows it.");
        }
        return 0;
    }

    static List<Event> select(List<Event> events, @Nullable ServiceName name, boolean scriptOutput) {
        return events.stream()
                .filter(event -> scriptOutput || event.type() != Event.Type.SCRIPT_OUTPUT)
                .filter(event -> name == null || covers(event.service(), name))
                .toList();
    }

    private static boolean covers(@Nullable ServiceId id, ServiceName name) {
        return id == null
                || (id.cluster().equals(Control.EVERYTHING)
                        ? id.name().equals(name.name())
                        : name.matches(id.cluster(), id.name()));
    }

    static Instant start(String typed, Instant now) {
        Instant start;
        try {
            start = !typed.contains("-")
                    ? now.minus(Times.parse(typed))
                    : typed.contains("T")
                            ? OffsetDateTime.parse(typed).toInstant()
                            : LocalDate.parse(typed)
                                    .atStartOfDay(ZoneOffset.UTC)
                                    .toInstant();
        } catch (DateTimeParseException | Mistake e) {
            throw new Mistake("--since " + Words.quote(typed)
                    + " is not a time; write it like 7d, 2026-01-31 or 2026-01-31T09:00Z");
        }
        if (start.isAfter(now)) {
            throw new Mistake("--since " + Words.quote(typed) + " is in the future; it is now " + Times.format(now));
        }
        return Times.max(start, now.minus(LONGEST));
    }
}
