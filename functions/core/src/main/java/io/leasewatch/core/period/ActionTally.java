package io.leasewatch.core.period;

import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.text.Words;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Follows each action of a period to its result, so that the results add up to the actions. */
final class ActionTally {
    private int taken;
    private int verified;
    private int failed;
    /** By service, the period's calls that have no result yet. A paced stop makes several calls and has one result. */
    private final Map<String, Integer> waiting = new HashMap<>();

    private ActionTally() {}

    /** @param events oldest first, from before the period until its end */
    static Map<String, PeriodReport.Actions> of(List<Event> events, Instant since) {
        Map<String, ActionTally> tallies = new TreeMap<>();
        for (Event event : events) {
            Action action = event.subject().action();
            if (action != null) {
                tallies.computeIfAbsent(Words.of(action), name -> new ActionTally())
                        .add(event, !event.at().isBefore(since));
            }
        }
        Map<String, PeriodReport.Actions> actions = new TreeMap<>();
        tallies.forEach((name, tally) -> {
            if (tally.taken > 0) {
                actions.put(
                        name,
                        new PeriodReport.Actions(
                                tally.taken,
                                tally.verified,
                                tally.failed,
                                tally.taken - tally.verified - tally.failed));
            }
        });
        return actions;
    }

    private void add(Event event, boolean within) {
        String service = String.valueOf(event.service());
        int one = within ? 1 : 0;
        if (event.type() == Event.Type.ACTION_TAKEN) {
            taken += one;
            waiting.merge(service, one, Integer::sum);
        } else if (event.type() == Event.Type.ACTION_VERIFIED || event.type() == Event.Type.ACTION_FAILED) {
            // A call that AWS refused has only its failure in the history.
            Integer calls = waiting.remove(service);
            taken += calls == null ? one : 0;
            int settled = calls == null ? one : calls;
            verified += event.type() == Event.Type.ACTION_VERIFIED ? settled : 0;
            failed += event.type() == Event.Type.ACTION_FAILED ? settled : 0;
        }
    }
}
