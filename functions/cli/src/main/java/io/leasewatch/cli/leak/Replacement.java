package io.leasewatch.cli.leak;

import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.Looks;
import io.leasewatch.cli.account.Places;
import io.leasewatch.cli.control.ReplaceRequests;
import io.leasewatch.cli.report.Names;
import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.UserError;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.leak.Cutoff;
import io.leasewatch.core.leak.Holders;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.leak.Issued;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ReplaceRequest;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One replacement as the operator sees it: who holds the secret, and the request to each stack. */
final class Replacement {
    private static final int MOST_NAMES = 10;

    /**
     * @param holders those that the request covers
     * @param at a task that was created since is not replaced
     * @param before the time of the proof
     */
    record Start(HoldersReport holders, Instant at, Instant before, boolean urgent) {}

    private final SecretPath path;
    private final Places places;
    private final Looks looks;
    private final String reason;
    private final Terminal terminal;

    Replacement(SecretPath path, Places places, Looks looks, String reason, Terminal terminal) {
        this.path = path;
        this.places = places;
        this.looks = looks;
        this.reason = reason;
        this.terminal = terminal;
    }

    /**
     * Running the command again with the same reason continues its request, so that no task is replaced twice.
     * Another reason is another leak.
     *
     * @param given the operator's own time
     * @throws UserError if no task holds the secret, which is most often a slip in its path, or if it is too early
     */
    Start start(@Nullable Instant given) {
        List<ReplaceRequest> earlier = places
                .ask(account -> account.connections().hasTable()
                        ? ReplaceRequests.inForce(account, path, terminal)
                        : Optional.<ReplaceRequest>empty())
                .answers()
                .values()
                .stream()
                .flatMap(Optional::stream)
                .sorted(Comparator.comparing(ReplaceRequest::at).reversed())
                .toList();
        ReplaceRequest last = earlier.stream().findFirst().orElse(null);
        if (last != null && last.reason().equals(reason) && (given == null || given.equals(last.cutoff()))) {
            return continued(last, earlier.size());
        }
        HoldersReport all = looks.holders(new Holders.Query(path, null), terminal);
        if (all.holders().isEmpty() && all.gaps().isEmpty()) {
            all.warnings().forEach(warning -> terminal.remark("warning: " + warning));
            throw new UserError("no task is known to hold anything from " + path
                    + ", so nothing was asked for; see: leasewatch holders " + Words.forShell(path.toString())
                    + places.options());
        }
        // The stack's clock decides if this machine's is behind, or a task that has just started would be missed.
        Instant at = Times.max(Instant.now().truncatedTo(ChronoUnit.SECONDS), all.generatedAt())
                .plusSeconds(1);
        Cutoff cutoff = Cutoff.of(path, all, given, last == null ? null : last.at(), at);
        cutoff.assumptions().forEach(terminal.out()::line);
        return new Start(
                cutoff.time().equals(at) ? all : looks.holders(new Holders.Query(path, cutoff.time()), terminal),
                at,
                cutoff.time(),
                false);
    }

    private Start continued(ReplaceRequest request, int stacksThatHaveIt) {
        HoldersReport report = looks.holders(new Holders.Query(path, request.cutoff()), terminal);
        if (report.holders().isEmpty()
                && report.gaps().isEmpty()
                && stacksThatHaveIt == report.places().size()) {
            throw new UserError(
                    "the request of %s had this reason, and has no holder left. For another leak, give another --reason. The proof of the first is: %s"
                            .formatted(Times.format(request.at()), proof(request.cutoff())));
        }
        terminal.remark("This continues the request of " + Times.format(request.at())
                + ", which had the same reason. For another leak, give another --reason.");
        return new Start(report, request.at(), request.cutoff(), request.urgent());
    }

    void describe(Start start) {
        HoldersReport report = start.holders();
        HoldersTable.print(report, terminal.out());
        terminal.out()
                .line("Would replace "
                        + (toReplace(report).isEmpty() ? "no task" : HoldersTable.count(toReplace(report)))
                        + ". This is a dry run, and nothing has changed.");
        sayWhoIsLeftOut(report);
    }

    /** Returns the exit code, which is 2 if a stack did not get the request. */
    int request(Start start, boolean urgent) {
        HoldersReport report = start.holders();
        HoldersTable.print(report, terminal.out());
        boolean expedited = urgent || start.urgent();
        int code = places.order(terminal, (account, screen) -> {
            Place here = account.place();
            List<HoldersReport.Holder> holders = toReplace(report).stream()
                    .filter(holder -> !places.several() || here.has(holder))
                    .toList();
            List<Issued> issued = report.issued().stream()
                    .filter(each -> !places.several() || here.has(each.taskArn()))
                    .toList();
            new ReplaceRequests(account, reason, terminal).give(path, start.at(), start.before(), expedited, issued);
            screen.line(
                    holders.isEmpty()
                            ? "The request stands, and no task is known that it would replace."
                            : "Asked to replace " + HoldersTable.count(holders) + (expedited ? ", expedited" : "")
                                    + ", from the next sweep.");
            sayIfSweepsWillNotAct(account, holders, screen);
        });
        sayWhoIsLeftOut(report);
        terminal.out().writer().flush();
        // Sweeps take up a request only after this, and one may be started as soon as this command returns.
        ReplacementWait.pauseUntil(start.at().plus(Times.SKEW));
        return code;
    }

    String proof(Instant before) {
        return "leasewatch holders " + Words.forShell(path.toString()) + " --before " + before + places.options();
    }

    private void sayWhoIsLeftOut(HoldersReport report) {
        List<String> stuck = report.holders().stream()
                .filter(holder -> holder.cannotReplace() != null)
                .map(new Names(report.places())::of)
                .distinct()
                .toList();
        if (!stuck.isEmpty()) {
            terminal.out()
                    .line("Can't replace " + Text.some(stuck, MOST_NAMES) + ". The table says what to do for each.");
        }
        report.warnings().forEach(warning -> terminal.remark("warning: " + warning));
    }

    private static void sayIfSweepsWillNotAct(Account account, List<HoldersReport.Holder> holders, Screen screen) {
        List<Control> controls = account.store().controls();
        List<String> paused = holders.stream()
                .filter(holder -> Control.inForce(
                                controls,
                                Control.Kind.PAUSE,
                                new ServiceId(holder.cluster(), Objects.requireNonNullElse(holder.service(), "")),
                                Instant.now())
                        .isPresent())
                .map(holder -> Text.service(holder.cluster(), holder.service()))
                .distinct()
                .toList();
        if (!paused.isEmpty()) {
            screen.line("A pause holds " + Text.some(paused, MOST_NAMES) + "; see: leasewatch controls");
        }
        if (account.deployedSettings().filter(settings -> !settings.enforcing()).isPresent()) {
            screen.line("The stack is in observe mode and will not act. To act from here: leasewatch sweep");
        }
    }

    private static List<HoldersReport.Holder> toReplace(HoldersReport report) {
        return report.leaving().stream()
                .filter(holder -> !holder.status().equals("draining"))
                .toList();
    }
}
