package io.leasewatch.cli.control;

import io.leasewatch.adapters.dynamodb.DynamoIssued;
import io.leasewatch.adapters.dynamodb.DynamoReplaceRequests;
import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.account.NotHere;
import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.UserError;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.leak.Issued;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ReplaceRequest;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The requests to replace that are in the table. Each change is also written to the history, with who made it and why. */
public final class ReplaceRequests {
    private final Account account;
    private final Controls controls;
    private final Terminal terminal;

    public ReplaceRequests(Account account, String reason, Terminal terminal) {
        this.account = account;
        this.controls = new Controls(account, reason);
        this.terminal = terminal;
    }

    static List<ReplaceRequest> inForce(Account account, Terminal terminal) {
        return table(account).all().stream()
                .filter(request -> !request.ended(Instant.now()))
                .toList();
    }

    public static Optional<ReplaceRequest> inForce(Account account, SecretPath path, Terminal terminal) {
        return inForce(account, terminal).stream()
                .filter(request -> request.path().equals(path.toString()))
                .findFirst();
    }

    /**
     * Takes the place of any earlier request for this path, unless that is the same.
     *
     * @param issued the holders' leases and certificates
     */
    public void give(SecretPath path, Instant at, Instant before, boolean urgent, List<Issued> issued) {
        Instant now = Instant.now();
        var request = new ReplaceRequest(
                path.toString(),
                at,
                now.plus(ReplaceRequest.LIFE),
                urgent,
                account.caller(),
                controls.reason(),
                before.equals(at) ? null : before);
        new DynamoIssued(account.connections().table()).add(issued, request.until());
        if (inForce(account, path, terminal)
                .filter(earlier -> earlier.at().equals(at)
                        && earlier.urgent() == urgent
                        && earlier.reason().equals(request.reason()))
                .isEmpty()) {
            table(account).put(request);
            controls.record(
                    Control.EVERYTHING,
                    now,
                    (urgent ? "urgent " : "") + "replacement of the tasks that hold " + path + " from before "
                            + Times.format(before));
        }
    }

    /** @throws UserError if there are requests, and none is for this path */
    public void cancel(SecretPath path, Screen screen) {
        List<String> all =
                inForce(account, terminal).stream().map(ReplaceRequest::path).toList();
        if (all.isEmpty()) {
            screen.line("No request to replace is in force.");
            return;
        }
        ReplaceRequest request = inForce(account, path, terminal)
                .orElseThrow(
                        () -> new NotHere("no replacement was asked for %s, only for %s; spell the path as it was then"
                                .formatted(path, Text.some(all, 10))));
        // Asked first, so that nothing changes that could not be put down to someone.
        account.caller();
        table(account).remove(request);
        controls.record(Control.EVERYTHING, Instant.now(), "end of the replacement of " + path);
        screen.line("Ended the replacement of " + path + ". A restart that has begun goes on.");
    }

    private static DynamoReplaceRequests table(Account account) {
        return new DynamoReplaceRequests(account.connections().table());
    }
}
