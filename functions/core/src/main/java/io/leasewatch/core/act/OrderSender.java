package io.leasewatch.core.act;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.receipt.OrderReport;
import io.leasewatch.core.receipt.Receipts;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.receipt.Sender;
import io.leasewatch.core.reload.OrderTable;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.route.OrderRules;
import io.leasewatch.core.state.Call;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Leaves an order for a task's reporter, and finds the outcome in a later receipt. Silence is never taken for "never
 * started": a signal that kills the app also ends the reporter before it can say so.
 */
record OrderSender(OrderTable orders, Receipts receipts, Fleet fleet) implements RouteSender {
    /** The ticket is the order's expiry. It counts from the claim, so no order outlives the claim that it belongs to. */
    @Override
    public Outcome send(Call.Reload reload, Duration timeLimit) {
        Instant expires = reload.deliveries().get(0).at().plus(OrderRules.LIFE).truncatedTo(ChronoUnit.SECONDS);
        String ticket = Long.toString(expires.getEpochSecond());
        try {
            return orders.order(
                            taskId(reload),
                            commandName(reload),
                            expires,
                            reload.command().timeout())
                    .map(Outcome::neverStarted)
                    .orElse(Outcome.pending(ticket));
        } catch (Unavailable e) {
            // The write may have landed, so only the receipt can tell.
            return Outcome.perhapsPending(ticket);
        }
    }

    @Override
    public Outcome collect(Call.Reload reload, String ticket) {
        try {
            String role = Objects.requireNonNull(reload.destination().address());
            var sender = new Sender(fleet.roleId(role), taskId(reload));
            return Optional.ofNullable(receipts.receiptStatuses(List.of(sender)).get(sender))
                    .flatMap(status -> OrderReport.of(status).find(commandName(reload), Long.parseLong(ticket)))
                    .map(done -> outcome(done, reload))
                    .orElse(Outcome.pending(ticket));
        } catch (Unavailable e) {
            return Outcome.pending(ticket);
        }
    }

    private static Outcome outcome(OrderReport.Done done, Call.Reload reload) {
        return switch (done.outcome()) {
            case "delivered" ->
                naming(done.outdated(), reload)
                        .map(secret -> failed(
                                "was delivered, and the app still serves the old certificate for the secret " + secret))
                        .or(() -> naming(done.unopened(), reload)
                                .map(secret ->
                                        failed("was delivered, and nothing opened the file of the secret " + secret)))
                        .orElse(Outcome.exited(0, ""));
            case "failed" -> done.code() == 0 ? failed("failed") : Outcome.exited(done.code(), "");
            case "refused" -> failed("was answered with HTTP " + done.code());
            case "timed-out" -> Outcome.timedOut("");
            case "expired" -> Outcome.neverStarted("the order expired before the reporter saw it");
            case "no-relay" -> Outcome.neverStarted("the wrapper's relay is not running in the container");
            case "not-listening" -> Outcome.neverStarted("nothing listens on the port of leasewatch.change-url");
            default -> Outcome.unknown("the reporter got no result");
        };
    }

    /** The secret of this reload whose render is among these. The reporter also names files that other actions are for. */
    private static Optional<String> naming(Set<String> digests, Call.Reload reload) {
        return reload.deliveries().stream()
                .filter(delivery -> {
                    Render render = delivery.render();
                    return render != null && digests.contains(render.digest());
                })
                .map(Delivery::secret)
                .findFirst();
    }

    private static Outcome failed(String what) {
        return new Outcome(Outcome.Status.FAILED, what, null, null, null);
    }

    private static String taskId(Call.Reload reload) {
        return Task.idOf(reload.destination().taskArn());
    }

    private static String commandName(Call.Reload reload) {
        return reload.command().nameIn(reload.destination().container());
    }
}
