package io.leasewatch.cli.control;

import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.Look;
import io.leasewatch.cli.leak.HoldersTable;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.UserError;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.leak.Holders;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ReplaceRequest;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One replacement as the operator sees it: who holds the secret, the request, and the wait for its end. */
final class Replacement {
    /** Each look reads the whole fleet, so a slow one is followed by a pause as long as itself. */
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(5);

    private static final int MOST_NAMES = 10;

    private final SecretPath path;
    private final Account account;
    private final ReplaceRequests requests;
    private final Terminal terminal;
    private final Look looks;

    /**
     * @param holders those of the time that a request would cover
     * @param earlier the request that this one continues, if there is one
     */
    private record Start(HoldersReport holders, @Nullable ReplaceRequest earlier, Instant at) {}

    Replacement(SecretPath path, Account account, ReplaceRequests requests, Terminal terminal) {
        this.path = path;
        this.account = account;
        this.requests = requests;
        this.terminal = terminal;
        this.looks = Look.at(account, List.of(), null);
    }

    void describe() {
        HoldersReport report = start().holders();
        HoldersTable.print(report, terminal.out());
        terminal.out()
                .line("Would replace "
                        + (toReplace(report).isEmpty() ? "no task" : HoldersTable.count(toReplace(report)))
                        + ". This is a dry run, and nothing has changed.");
        sayWhatIsInTheWay(report);
    }

    /** @throws UserError if no task holds the secret, which is most often a slip in its path */
    ReplaceRequest request(boolean urgent) {
        Start start = start();
        HoldersReport report = start.holders();
        if (start.earlier() == null
                && report.holders().isEmpty()
                && report.gaps().isEmpty()) {
            report.warnings().forEach(warning -> terminal.remark("warning: " + warning));
            throw new UserError("no task is known to hold anything from " + path + ", so nothing was asked for; see: "
                    + "leasewatch holders " + Words.forShell(path.toString()));
        }
        ReplaceRequest earlier = start.earlier();
        boolean expedited = urgent || (earlier != null && earlier.urgent());
        ReplaceRequest request = earlier != null && requests.hasSameReason(earlier) && earlier.urgent() == expedited
                ? earlier
                : requests.give(path, start.at(), expedited);
        HoldersTable.print(report, terminal.out());
        terminal.out()
                .line(
                        toReplace(report).isEmpty()
                                ? "The request stands, and no task is left for it to replace."
                                : "Asked to replace " + HoldersTable.count(toReplace(report))
                                        + (request.urgent() ? ", expedited" : "") + ", from the next sweep.");
        sayWhatIsInTheWay(report);
        terminal.out().writer().flush();
        // Sweeps take up a request only after this, and one may be started as soon as this command returns.
        pauseUntil(request.at().plus(Times.SKEW));
        return request;
    }

    void sayHowToProve(ReplaceRequest request) {
        terminal.out().line("Revoke it when this exits 0: " + proof(request));
    }

    /** Returns the exit code of the proof. */
    int await(ReplaceRequest request, Duration timeout) {
        terminal.remark("Waiting. Ctrl-C ends the wait, and not the replacement. The proof is: " + proof(request));
        var status = new AtomicReference<>("Waiting for the next sweep");
        Instant end = Instant.now().plus(timeout);
        HoldersReport report =
                terminal.during(() -> String.valueOf(status.get()), () -> lastLook(request, end, status));
        terminal.out().blank();
        HoldersTable.print(report, terminal.out());
        report.warnings().forEach(warning -> terminal.remark("warning: " + warning));
        if (report.proof() == 0) {
            terminal.out()
                    .line("You can revoke it now"
                            + (report.warnings().isEmpty() ? "." : ", unless a warning above applies."));
        } else {
            if (!leaving(report).isEmpty()) {
                terminal.out()
                        .line("Stopped waiting, with " + progress(report)
                                + ". See: leasewatch explain CLUSTER/SERVICE");
            }
            sayHowToProve(request);
        }
        return report.proof();
    }

    /** A look that fails is tried again until the end, since the replacement goes on without it. */
    private HoldersReport lastLook(ReplaceRequest request, Instant end, AtomicReference<String> status) {
        while (true) {
            Instant began = Instant.now();
            try {
                HoldersReport report = looks.holders(new Holders.Query(path, request.at()));
                boolean done = leaving(report).isEmpty() && report.gaps().isEmpty();
                if (done
                        || !Instant.now().isBefore(end)
                        || requests.inForce(path).isEmpty()) {
                    return report;
                }
                status.set(progress(report));
            } catch (Unavailable e) {
                if (!Instant.now().isBefore(end)) {
                    throw e;
                }
                status.set("Trying again: " + e.why());
            }
            Instant now = Instant.now();
            pauseUntil(Times.min(end, now.plus(Times.max(SHORTEST_PAUSE, Duration.between(began, now)))));
        }
    }

    private String progress(HoldersReport report) {
        List<HoldersReport.Holder> left = leaving(report);
        if (left.isEmpty()) {
            return "Trying again: " + report.gaps().get(0).detail();
        }
        Set<String> services = left.stream().map(HoldersTable::service).collect(Collectors.toSet());
        if (account.deployedSettings().filter(settings -> !settings.enforcing()).isPresent()) {
            return HoldersTable.count(left) + " to go: the stack is in observe mode";
        }
        List<String> held = account.store().services().stream()
                .map(Store.Stored::state)
                .filter(state -> services.contains(state.id().toString()))
                .flatMap(state -> Stream.ofNullable(state.held()).map(hold -> state.id() + " held by " + hold.by()))
                .toList();
        return HoldersTable.count(left) + " to go" + (held.isEmpty() ? "" : ": " + Text.some(held, 3));
    }

    /**
     * Running the command again must not replace the replacements, so it continues a request that is under way or
     * has the same reason.
     */
    private Start start() {
        ReplaceRequest earlier =
                account.connections().hasTable() ? requests.inForce(path).orElse(null) : null;
        if (earlier != null) {
            HoldersReport report =
                    terminal.during(looks::status, () -> looks.holders(new Holders.Query(path, earlier.at())));
            if (requests.hasSameReason(earlier)
                    || !leaving(report).isEmpty()
                    || !report.gaps().isEmpty()) {
                terminal.remark(
                        "This continues the request of " + Times.format(earlier.at())
                                + ", so that no task is replaced twice. To replace the newer tasks too, end it first with --cancel.");
                return new Start(report, earlier, earlier.at());
            }
        }
        Instant now = Instant.now();
        HoldersReport report = terminal.during(looks::status, () -> looks.holders(new Holders.Query(path, null)));
        // The stack's clock decides if this machine's is behind, or a task that has just started would be missed.
        Instant at = Times.max(now.truncatedTo(ChronoUnit.SECONDS), report.generatedAt())
                .plusSeconds(1);
        return new Start(report, null, at);
    }

    private void sayWhatIsInTheWay(HoldersReport report) {
        List<String> stuck = services(report.holders().stream().filter(holder -> holder.cannotReplace() != null));
        if (!stuck.isEmpty()) {
            terminal.out()
                    .line("Can't replace " + Text.some(stuck, MOST_NAMES) + ". The table says what to do for each.");
        }
        List<String> unchanged = toReplace(report).stream()
                .flatMap(holder -> holder.holds().stream())
                .collect(Collectors.groupingBy(HoldersReport.Held::source, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .filter(source -> source.getValue().stream().allMatch(HoldersReport.Held::current))
                .map(Map.Entry::getKey)
                .toList();
        if (!unchanged.isEmpty()) {
            terminal.remark("warning: new tasks will read the same value from " + Text.some(unchanged, MOST_NAMES)
                    + " as their holders have now. If that value is the one that leaked, write a new one first");
        }
        report.warnings().forEach(warning -> terminal.remark("warning: " + warning));
        if (account.connections().hasTable()) {
            sayIfSweepsWillNotAct(toReplace(report));
        }
    }

    private void sayIfSweepsWillNotAct(List<HoldersReport.Holder> holders) {
        List<Control> controls = account.store().controls();
        List<String> paused = services(holders.stream()
                .filter(holder -> Control.inForce(
                                controls,
                                Control.Kind.PAUSE,
                                new ServiceId(holder.cluster(), Objects.requireNonNullElse(holder.service(), "")),
                                Instant.now())
                        .isPresent()));
        if (!paused.isEmpty()) {
            terminal.out().line("A pause holds " + Text.some(paused, MOST_NAMES) + "; see: leasewatch controls");
        }
        if (account.deployedSettings().filter(settings -> !settings.enforcing()).isPresent()) {
            terminal.out().line("The stack is in observe mode and will not act. To act from here: leasewatch sweep");
        }
    }

    /** The holders that will go with nobody's help: those that can be replaced, and those that are draining. */
    private static List<HoldersReport.Holder> leaving(HoldersReport report) {
        return report.holders().stream()
                .filter(holder -> holder.cannotReplace() == null)
                .toList();
    }

    private static List<HoldersReport.Holder> toReplace(HoldersReport report) {
        return leaving(report).stream()
                .filter(holder -> !holder.status().equals("draining"))
                .toList();
    }

    private static List<String> services(Stream<HoldersReport.Holder> holders) {
        return holders.map(HoldersTable::service).distinct().toList();
    }

    private String proof(ReplaceRequest request) {
        return "leasewatch holders " + Words.forShell(request.path()) + " --before " + Times.format(request.at())
                + account.stackName()
                        .map(stack -> " --stack " + Words.forShell(stack))
                        .orElseGet(() -> " --table "
                                + Words.forShell(account.connections()
                                        .configuration()
                                        .get("LEASEWATCH_TABLE")
                                        .orElseThrow()));
    }

    private static void pauseUntil(Instant time) {
        try {
            Thread.sleep(Math.max(0, Duration.between(Instant.now(), time).toMillis()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Unavailable("the wait was interrupted; the replacement goes on");
        }
    }
}
