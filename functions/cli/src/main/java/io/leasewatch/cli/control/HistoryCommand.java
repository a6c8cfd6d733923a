package io.leasewatch.cli.control;

import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.AccountCommand;
import io.leasewatch.cli.report.ServiceName;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows what was found, done and ordered. */
@Command(
        name = "history",
        description = "List past findings, restarts, reloads and pauses.",
        footer = {
            "  leasewatch history prod/api --since 7d",
            "  leasewatch history --since 2026-01-01 --format csv > history.csv"
        })
public final class HistoryCommand extends AccountCommand {

    @Parameters(
            arity = "0..1",
            paramLabel = "SERVICE",
            description =
                    "List only this service, as NAME or CLUSTER/NAME, and the pauses and expedites that applied to it.")
    private @Nullable ServiceName service;

    @Option(
            names = "--since",
            paramLabel = "WHEN",
            description =
                    "Where the list starts: a duration ago such as 7d, a date (UTC), or a time such as 2026-01-31T09:00Z. Default: 24h.")
    private String since = "24h";

    @Option(
            names = "--until",
            paramLabel = "WHEN",
            description = "Where the list ends, written as for --since. A date includes that whole day. Default: now.")
    private @Nullable String until;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            completionCandidates = ListFormat.Names.class,
            description = "table (the default), json or csv.")
    private ListFormat format = ListFormat.TABLE;

    @Option(
            names = "--script-output",
            description = "Also show what reload scripts printed, which may contain secrets.")
    private boolean scriptOutput;

    @Override
    protected int run(Account account, Terminal terminal) {
        Instant now = Instant.now();
        Period period = Period.parse(since, until, now);
        Instant start = period.since();
        List<Event> all = terminal.during(
                () -> "Reading the history",
                () -> account.connections().eventStore().history(start, now).stream()
                        .filter(event -> until == null || event.at().isBefore(period.until()))
                        .toList());
        account.warnOfDamage(terminal);
        List<Event> events = select(all, service, scriptOutput);
        History.write(events, format, terminal.out());
        if (events.stream().allMatch(event -> service != null && event.service() == null)) {
            terminal.remark("No events" + (service == null ? "" : " of " + service) + " since " + Times.format(start)
                    + (until == null ? "." : " and before " + Times.format(period.until()) + "."));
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
}
