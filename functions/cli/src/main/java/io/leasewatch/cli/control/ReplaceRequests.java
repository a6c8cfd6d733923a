package io.leasewatch.cli.control;

import io.leasewatch.adapters.dynamodb.DynamoReplaceRequests;
import io.leasewatch.cli.account.Account;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.UserError;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.ReplaceRequest;
import io.leasewatch.core.text.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The requests to replace that are in the table. Each change is also written to the history, with who made it and why. */
final class ReplaceRequests {
    private final Account account;
    private final Controls orders;
    private final Terminal terminal;

    ReplaceRequests(Account account, String reason, Terminal terminal) {
        this.account = account;
        this.orders = new Controls(account, reason);
        this.terminal = terminal;
    }

    static List<ReplaceRequest> inForce(Account account, Terminal terminal) {
        return table(account).all().stream()
                .filter(request -> !request.ended(Instant.now()))
                .toList();
    }

    Optional<ReplaceRequest> inForce(SecretPath path) {
        return inForce(account, terminal).stream()
                .filter(request -> request.path().equals(path.toString()))
                .findFirst();
    }

    boolean hasSameReason(ReplaceRequest request) {
        return request.reason().equals(orders.reason());
    }

    /** Takes the place of any earlier request for this path. */
    ReplaceRequest give(SecretPath path, Instant at, boolean urgent) {
        Instant now = Instant.now();
        var request = new ReplaceRequest(
                path.toString(), at, now.plus(ReplaceRequest.LIFE), urgent, account.caller(), orders.reason());
        table(account).put(request);
        orders.record(
                Control.EVERYTHING,
                now,
                (urgent ? "urgent " : "") + "replacement of the tasks that took " + path + " before "
                        + Times.format(at));
        return request;
    }

    /** @throws UserError if there are requests, and none is for this path */
    void cancel(SecretPath path) {
        List<String> all =
                inForce(account, terminal).stream().map(ReplaceRequest::path).toList();
        if (all.isEmpty()) {
            terminal.out().line("No request to replace is in force.");
            return;
        }
        ReplaceRequest request = inForce(path)
                .orElseThrow(() ->
                        new UserError("no replacement was asked for %s, only for %s; spell the path as it was then"
                                .formatted(path, Text.some(all, 10))));
        // Asked first, so that nothing changes that could not be put down to someone.
        account.caller();
        table(account).remove(request);
        orders.record(Control.EVERYTHING, Instant.now(), "end of the replacement of " + path);
        terminal.out().line("Ended the replacement of " + path + ". A restart that has begun goes on.");
    }

    private static DynamoReplaceRequests table(Account account) {
        return new DynamoReplaceRequests(account.connections().table());
    }
}
