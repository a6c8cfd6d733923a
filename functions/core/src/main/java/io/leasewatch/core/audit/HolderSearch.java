package io.leasewatch.core.audit;

import io.leasewatch.core.check.FleetCheck;
import io.leasewatch.core.check.Verdicts;
import io.leasewatch.core.leak.Holders;
import io.leasewatch.core.leak.HoldersReport;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.scan.Scope;
import java.time.Instant;

/** Looks at every task, says which of them hold a secret, and changes nothing. */
public final class HolderSearch {
    private final FleetCheck fleetCheck;

    public HolderSearch(FleetCheck fleetCheck) {
        this.fleetCheck = fleetCheck;
    }

    /**
     * @param asDeployed whether to use the clusters and settings of the stack that last swept this table
     * @throws io.leasewatch.core.Unavailable if the table can't be read, or if no task could be read from ECS
     */
    public HoldersReport run(Holders.Query query, Settings given, boolean asDeployed, Instant deadline) {
        FleetCheck.Request request = fleetCheck.request(Scope.Purpose.HOLDERS, given, asDeployed, deadline);
        Verdicts verdicts = fleetCheck.judge(request);
        verdicts.observation().requireATask();
        return Holders.find(
                query, verdicts, request.settings().narrowedTo(request.scope().clusters()));
    }
}
