package io.leasewatch.core.verify;

import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.ServiceState;
import java.util.List;

/** Compares what is stored about a service with a new look at it. */
public final class Verification {
    private Verification() {}

    /** Ends the service's claim if the look shows that its remedy has worked or has failed. */
    public static ServiceState ofClaim(
            ServiceState state, JudgedService judged, List<Control> controls, EventStamp look) {
        Claim claim = state.claim();
        if (claim == null) {
            return state;
        }
        return claim.action().replacesTasks()
                ? RestartVerifier.verify(state, judged, controls, look)
                : new ReloadVerifier(judged, claim, look).verify(state);
    }

    /** Opens the findings that the look shows, and closes those that it shows to be gone. */
    public static ServiceState ofFindings(ServiceState state, JudgedService judged, EventStamp stamp) {
        return OpenFindings.update(state, judged, stamp);
    }

    /** The state of a service that is gone. It holds only the events that close its findings. */
    public static ServiceState ofGoneService(ServiceState state, Event.Closure outcome, EventStamp stamp) {
        ServiceState gone = ServiceState.empty(state.id()).withUnsent(state.unsent());
        for (ServiceState.OpenFinding open : state.findings()) {
            gone = gone.withEvent(OpenFindings.closed(open, outcome, state.id(), stamp));
        }
        return gone;
    }
}
