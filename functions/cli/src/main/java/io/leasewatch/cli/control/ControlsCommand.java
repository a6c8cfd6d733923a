package io.leasewatch.cli.control;

import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.Places;
import io.leasewatch.cli.account.PlacesCommand;
import io.leasewatch.cli.terminal.Csv;
import io.leasewatch.cli.terminal.Grid;
import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ReplaceRequest;
import io.leasewatch.core.text.Words;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Lists the orders that still have an effect. */
@Command(
        name = "controls",
        description = "List the pauses, expedites and requests to replace that are in force.",
        footer = "  leasewatch controls --stack leasewatch")
public final class ControlsCommand extends PlacesCommand {
    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            completionCandidates = ListFormat.Names.class,
            description = "table (the default), json or csv.")
    private ListFormat format = ListFormat.TABLE;

    private record Entry(
            String control,
            String target,
            Instant at,
            Instant until,
            String by,
            String reason,
            @Nullable String account,
            @Nullable String region) {
        static Entry of(
                String control, String target, Instant at, Instant until, String by, String reason, Place place) {
            return new Entry(
                    control,
                    target,
                    at.truncatedTo(ChronoUnit.SECONDS),
                    until.truncatedTo(ChronoUnit.SECONDS),
                    by,
                    reason,
                    place.account(),
                    place.region());
        }

        boolean replaces() {
            return control.startsWith("replace");
        }
    }

    @Override
    protected int run(Places places, Terminal terminal) {
        Instant now = Instant.now();
        Places.Results<List<Entry>> results =
                terminal.during(places::progress, () -> places.ask(account -> inForce(account, now, terminal)));
        List<Entry> entries =
                results.answers().values().stream().flatMap(List::stream).toList();
        PrintWriter out = terminal.out().writer();
        switch (format) {
            case TABLE -> table(entries, places.several(), now, terminal.out());
            case JSON -> out.println(Text.json(entries));
            case CSV -> {
                Csv.print(Stream.of("control", "target", "at", "until", "by", "reason", "account", "region"), out);
                entries.forEach(each -> Csv.print(
                        Stream.of(
                                        each.control(),
                                        each.target(),
                                        each.at(),
                                        each.until(),
                                        each.by(),
                                        each.reason(),
                                        each.account(),
                                        each.region())
                                .map(cell -> Objects.toString(cell, "")),
                        out));
            }
        }
        results.answers().keySet().forEach(account -> account.warnOfDamage(terminal));
        return results.sayWhatWasNotRead(terminal);
    }

    private static List<Entry> inForce(Account account, Instant now, Terminal terminal) {
        List<Control> all = account.store().controls();
        Place place = account.identified();
        return Stream.concat(
                        Stream.of(Control.Kind.PAUSE, Control.Kind.EXPEDITE)
                                .flatMap(kind -> Controls.inForce(all, kind, now).stream())
                                .map(each -> Entry.of(
                                        Words.of(each.kind()),
                                        each.target(),
                                        each.at(),
                                        end(each),
                                        each.by(),
                                        each.reason(),
                                        place)),
                        ReplaceRequests.inForce(account, terminal).stream()
                                .map(each -> Entry.of(
                                        word(each),
                                        each.path(),
                                        each.at(),
                                        each.until(),
                                        each.by(),
                                        each.reason(),
                                        place)))
                .toList();
    }

    private static void table(List<Entry> entries, boolean several, Instant now, Screen screen) {
        if (entries.isEmpty()) {
            screen.line("No pause or expedite is in force" + (several ? " in any place that was read." : "."));
            return;
        }
        var grid = new Grid("CONTROL", "SERVICE", "UNTIL", "REASON");
        for (Entry entry : entries) {
            grid.row(
                    entry.control(),
                    (entry.replaces() ? "holders of " + entry.target() : Controls.inWords(entry.target()))
                            + (several ? " (" + entry.account() + " " + entry.region() + ")" : ""),
                    Text.when(entry.until(), now),
                    entry.reason());
            grid.note("by " + entry.by() + ", " + Text.relative(entry.at(), now));
        }
        grid.print(screen);
    }

    private static Instant end(Control control) {
        return Objects.requireNonNullElse(control.until(), control.at());
    }

    private static String word(ReplaceRequest request) {
        return request.urgent() ? "replace-urgent" : "replace";
    }
}
