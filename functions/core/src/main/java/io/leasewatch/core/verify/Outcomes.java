package io.leasewatch.core.verify;

import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.state.Call;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Writes the outcomes of calls into their claim. */
public final class Outcomes {
    private Outcomes() {}

    /** Records each outcome by the index of its call, and adds an event for each call that was made or has failed. */
    public static ServiceState record(ServiceState state, Map<Integer, Outcome> outcomes, EventStamp stamp) {
        Claim claim = Objects.requireNonNull(state.claim());
        List<Call> calls = new ArrayList<>(claim.calls());
        Map<Outcome, List<String>> tasksByOutcome = new LinkedHashMap<>();
        new TreeMap<>(outcomes).forEach((index, outcome) -> {
            Call call = calls.get(index).settled(outcome, stamp.now());
            calls.set(index, call);
            tasksByOutcome
                    .computeIfAbsent(call.outcome(), unused -> new ArrayList<>())
                    .addAll(call.taskArn() == null ? claim.goal().targets() : List.of(call.taskArn()));
        });
        ServiceState next = state.withClaim(claim.withCalls(calls));
        for (var entry : tasksByOutcome.entrySet()) {
            Outcome.Status status = entry.getKey().status();
            // A restart whose reply was lost gets its event later, when a look shows whether it happened.
            boolean news = switch (status) {
                case DELIVERED, FAILED, TIMED_OUT -> true;
                case UNKNOWN ->
                    !claim.action().replacesTasks() && entry.getKey().ticket() == null;
                case PENDING, NEVER_STARTED -> false;
            };
            if (news) {
                boolean taken = status == Outcome.Status.DELIVERED;
                String detail = taken
                        ? "attempt " + claim.goal().attempt() + " for "
                                + Words.list(claim.goal().findingKeys())
                        : entry.getKey().detail();
                next = next.withEvent(stamp.event(
                        taken ? Event.Type.ACTION_TAKEN : Event.Type.ACTION_FAILED,
                        state.id(),
                        Event.Subject.of(claim),
                        entry.getValue(),
                        detail));
            }
        }
        return next;
    }
}
