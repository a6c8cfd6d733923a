package io.leasewatch.core.act;

import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.reload.ReloadSender;
import io.leasewatch.core.state.Call;
import java.time.Duration;

/** Sends a claim's reloads by one route, under the contract of {@link ReloadSender}. */
interface RouteSender {
    Outcome send(Call.Reload reload, Duration timeLimit);

    Outcome collect(Call.Reload reload, String ticket);

    /** A route on which an outside service runs the command, and gives its result. */
    record Through(ReloadSender service) implements RouteSender {
        @Override
        public Outcome send(Call.Reload reload, Duration timeLimit) {
            return service.send(reload.destination(), reload.command(), timeLimit);
        }

        @Override
        public Outcome collect(Call.Reload reload, String ticket) {
            return service.collect(reload.destination(), ticket);
        }
    }
}
