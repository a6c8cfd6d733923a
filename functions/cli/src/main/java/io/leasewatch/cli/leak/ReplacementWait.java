package io.leasewatch.cli.leak;

import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.Looks;
import io.leasewatch.cli.account.Places;
import io.leasewatch.cli.control.ReplaceRequests;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.leak.Holders;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks again and again, until every holder that can be replaced has stopped. */
final class ReplacementWait {
    /** Each look reads the whole fleet, so a slow one is followed by a pause as long as itself. */
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(5);

    private final Holders.Query query;
    private final Places places;
    private final Looks looks;
    private final Terminal terminal;
    private volatile String status = "Waiting for the next sweep";

    ReplacementWait(Holders.Query query, Places places, Looks looks, Terminal terminal) {
        this.query = query;
        this.places = places;
        this.looks = looks;
        this.terminal = terminal;
    }

    /** Returns the exit code of the proof, whose command is given. */
    int await(Duration timeout, String proof) {
        terminal.remark("Waiting. Ctrl-C ends the wait, and not the replacement. The proof is: " + proof);
        Instant end = Instant.now().plus(timeout);
        HoldersReport report = Proof.of(terminal.during(() -> status, () -> lastLook(end)), null, places, terminal)
                .report();
        terminal.out().blank();
        HoldersTable.print(report, terminal.out());
        report.warnings().forEach(warning -> terminal.remark("warning: " + warning));
        if (!report.leaving().isEmpty()) {
            terminal.out()
                    .line("Stopped waiting, with " + progress(report) + ". See: leasewatch explain CLUSTER/SERVICE");
        }
        if (report.vault() != null) {
            terminal.out().line("To list what is safe to revoke, add --revocable FILE to: " + proof);
        } else if (report.proof() == 0) {
            terminal.out()
                    .line("No task in these places holds the old value. If none runs elsewhere, you can end it now.");
        } else {
            terminal.out().line("End the old value when this exits 0: " + proof);
        }
        return report.proof();
    }

    /** A look that fails is tried again until the end, since the replacement goes on without it. */
    private HoldersReport lastLook(Instant end) {
        while (true) {
            Instant began = Instant.now();
            try {
                HoldersReport report = looks.holders(query);
                if ((report.leaving().isEmpty() && report.gaps().isEmpty())
                        || !Instant.now().isBefore(end)
                        || cancelled()) {
                    return report;
                }
                status = progress(report);
            } catch (Unavailable e) {
                if (!Instant.now().isBefore(end)) {
                    throw e;
                }
                status = "Trying again: " + e.why();
            }
            Instant now = Instant.now();
            pauseUntil(Times.min(end, now.plus(Times.max(SHORTEST_PAUSE, Duration.between(began, now)))));
        }
    }

    private boolean cancelled() {
        return places
                .ask(account -> ReplaceRequests.inForce(account, query.path(), terminal))
                .answers()
                .values()
                .stream()
                .allMatch(Optional::isEmpty);
    }

    private String progress(HoldersReport report) {
        List<HoldersReport.Holder> left = report.leaving();
        if (left.isEmpty()) {
            return "Trying again: " + report.gaps().get(0).detail();
        }
        List<String> reasons = places.ask(account -> reasonsToWait(account, left)).answers().values().stream()
                .flatMap(List::stream)
                .distinct()
                .toList();
        return HoldersTable.count(left) + " to go" + (reasons.isEmpty() ? "" : ": " + Text.some(reasons, 3));
    }

    private List<String> reasonsToWait(Account account, List<HoldersReport.Holder> left) {
        Set<String> services = left.stream()
                .filter(holder -> !places.several() || account.place().has(holder))
                .map(holder -> Text.service(holder.cluster(), holder.service()))
                .collect(Collectors.toSet());
        if (services.isEmpty()) {
            return List.of();
        }
        if (account.deployedSettings().filter(settings -> !settings.enforcing()).isPresent()) {
            return List.of("the stack is in observe mode");
        }
        return account.store().services().stream()
                .map(Store.Stored::state)
                .filter(state -> services.contains(state.id().toString()))
                .flatMap(
                        state -> Stream.ofNullable(state.held()).map(hold -> state.id() + " waits (" + hold.by() + ")"))
                .toList();
    }

    static void pauseUntil(Instant time) {
        try {
            Thread.sleep(Math.max(0, Duration.between(Instant.now(), time).toMillis()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Unavailable("the wait was interrupted; the replacement goes on");
        }
    }
}
