package io.leasewatch.core.route;

import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.receipt.OrderReport;
import io.leasewatch.core.receipt.ReceiptStatus;
import io.leasewatch.core.reload.Command;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An order reaches a container whose reporter can read the orders table, and lists the command in its receipt. */
public final class OrderRules implements RouteRules {
    /** How long an order is good for. A reporter with nothing to wait for polls once a minute. */
    public static final Duration LIFE = Duration.ofSeconds(70);

    private static final Duration PROOF_AND_RECEIPT = Duration.ofSeconds(20);

    /** It needs no right over a container: the task decides what can be ordered. */
    @Override
    public boolean enabled(Settings settings) {
        return true;
    }

    @Override
    public boolean reaches(ObservedTask task, String container, Command command) {
        return OrderReport.of(task.receiptStatus()).commands().contains(command.nameIn(container));
    }

    /** Only a receipt that this role sent can give the outcome. */
    @Override
    public @Nullable String address(ObservedTask task) {
        String override = task.task().roleOverride();
        return override != null ? override : task.definition().roleArn();
    }

    @Override
    public boolean unknownFor(ObservedTask task) {
        return task.receiptStatus() instanceof ReceiptStatus.Unread;
    }

    @Override
    public Optional<String> whyNot(ObservedTask task, Command command) {
        return Optional.empty();
    }

    @Override
    public boolean ready(Task.Container container) {
        return true;
    }

    @Override
    public Duration inFlight() {
        return LIFE.plus(PROOF_AND_RECEIPT);
    }

    @Override
    public boolean endsWithTheSweep(Command command) {
        return false;
    }
}
