package io.leasewatch.cli.control;

import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.AccountCommand;
import io.leasewatch.cli.terminal.Csv;
import io.leasewatch.cli.terminal.Grid;
import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ReplaceRequest;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Lists the orders that still have an effect. */
@Command(
        name = "controls",
        description = "List the pauses, expedites and requests to replace that are in force.",
        footer = "  leasewatch controls --stack leasewatch")
public final class ControlsCommand extends AccountCommand {
    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            completionCandidates = ListFormat.Names.class,
            description = "table (the default), json or csv.")
    private ListFormat format = ListFormat.TABLE;

    private record Entry(String control, String target, String at, String until, String by, String reason) {
        static Entry of(Control control) {
            return new Entry(
                    Words.of(control.kind()),
                    control.target(),
                    Times.format(control.at()),
                    Times.format(end(control)),
                    control.by(),
                    control.reason());
        }

        static Entry of(ReplaceRequest request) {
            return new Entry(
                    word(request),
                    request.path(),
                    Times.format(request.at()),
                    Times.format(request.until()),
                    request.by(),
                    request.reason());
        }
    }

    @Override
    protected int run(Account account, Terminal terminal) {
        Instant now = Instant.now();
        List<Control> all = account.store().controls();
        List<Control> controls = Stream.of(Control.Kind.PAUSE, Control.Kind.EXPEDITE)
                .flatMap(kind -> Controls.inForce(all, kind, now).stream())
                .toList();
        List<ReplaceRequest> requests = ReplaceRequests.inForce(account, terminal);
        List<Entry> entries = Stream.concat(
                        controls.stream().map(Entry::of), requests.stream().map(Entry::of))
                .toList();
        PrintWriter out = terminal.out().writer();
        switch (format) {
            case TABLE -> table(controls, requests, now, terminal.out());
            case JSON -> out.println(Text.json(entries));
            case CSV -> {
                Csv.print(Stream.of("control", "target", "at", "until", "by", "reason"), out);
                entries.forEach(each -> Csv.print(
                        Stream.of(each.control(), each.target(), each.at(), each.until(), each.by(), each.reason()),
                        out));
            }
        }
        return 0;
    }

    private static void table(List<Control> controls, List<ReplaceRequest> requests, Instant now, Screen screen) {
        if (controls.isEmpty() && requests.isEmpty()) {
            screen.line("No pause or expedite is in force.");
            return;
        }
        var grid = new Grid("CONTROL", "SERVICE", "UNTIL", "REASON");
        for (Control control : controls) {
            grid.row(
                    Words.of(control.kind()),
                    Controls.inWords(control.target()),
                    Text.when(end(control), now),
                    control.reason());
            grid.note("by " + control.by() + ", " + Text.relative(control.at(), now));
        }
        for (ReplaceRequest request : requests) {
            grid.row(word(request), "holders of " + request.path(), Text.when(request.until(), now), request.reason());
            grid.note("by " + request.by() + ", for what was taken before " + Times.format(request.at()));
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
