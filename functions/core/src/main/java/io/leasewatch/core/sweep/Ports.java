package io.leasewatch.core.sweep;

import io.leasewatch.core.call.Workers;
import io.leasewatch.core.check.FleetCheck;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Restarter;
import io.leasewatch.core.plan.Planner;
import io.leasewatch.core.receipt.Receipts;
import io.leasewatch.core.reload.OrderTable;
import io.leasewatch.core.reload.ReloadSender;
import io.leasewatch.core.scan.FleetScanner;
import io.leasewatch.core.source.Sources;
import io.leasewatch.core.state.EventStore;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.vaultlog.VaultLog;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Every outside system that a sweep touches.
 *
 * @param publisher absent where there is no bus
 * @param vaultLog absent unless Vault's audit log is used
 */
public record Ports(
        Fleet fleet,
        Sources sources,
        Table table,
        Restarter restarter,
        ReloadSender sender,
        OrderTable orders,
        @Nullable EventPublisher publisher,
        Workers workers,
        Clock clock,
        @Nullable VaultLog vaultLog) {

    /** The three interfaces through which a sweep uses the DynamoDB table. */
    public record Table(Store store, Receipts receipts, EventStore eventStore) {}

    FleetCheck fleetCheck(Planner planner) {
        return new FleetCheck(
                new FleetScanner.Inputs(fleet, table.receipts(), vaultLog, sources, workers, clock),
                table.store(),
                planner);
    }
}
