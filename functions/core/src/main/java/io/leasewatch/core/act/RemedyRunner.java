package io.leasewatch.core.act;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Restarter;
import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.receipt.Receipts;
import io.leasewatch.core.reload.OrderTable;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.reload.ReloadSender;
import io.leasewatch.core.route.Routes;
import io.leasewatch.core.state.Call;
import io.leasewatch.core.state.Claim;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.state.EventStamp;
import io.leasewatch.core.state.EventStore;
import io.leasewatch.core.state.ServiceState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.text.Words;
import io.leasewatch.core.verify.Outcomes;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Claims a remedy, makes its calls once, and records what came of them. A later sweep sees whether it worked. */
public final class RemedyRunner {
    private static final int CALLS_AT_ONCE = 10;
    /** This is the time allowed for opening a session and receiving the last output. */
    private static final Duration OVERHEAD = Duration.ofSeconds(15);

    /** The outside systems that a remedy touches. */
    public record Ports(
            Fleet fleet,
            Restarter restarter,
            ReloadSender sender,
            OrderTable orders,
            Receipts receipts,
            EventStore eventStore) {}

    private final Ports ports;
    private final Store store;
    private final Workers workers;
    private final Clock clock;

    public RemedyRunner(Ports ports, Store store, Workers workers, Clock clock) {
        this.ports = ports;
        this.store = store;
        this.workers = workers;
        this.clock = clock;
    }

    /**
     * Returns whether the service is unchanged since the plan was made. In a large fleet, the plan can be a minute old.
     */
    public boolean unchanged(ServicePlan plan) {
        return !plan.approved().get(0).replacesTasks()
                || unchanged(ports.fleet(), plan.reviewed().judged());
    }

    static boolean unchanged(Fleet fleet, JudgedService judged) {
        Service before = judged.service();
        if (before == null) {
            return true;
        }
        ServiceId id = judged.id();
        Service now = fleet.services(id.cluster(), List.of(id.name())).get(id.name());
        return now != null
                && now.active()
                && now.deployments().equals(before.deployments())
                && now.counts().desired() == before.counts().desired()
                && now.counts().running() >= before.counts().running();
    }

    /** Makes the calls of a claim that this sweep has just written. */
    public Store.Stored issue(Store.Stored claimed, JudgedService judged, SweepDeadlines deadlines) {
        ServiceId id = claimed.state().id();
        Claim claim = Objects.requireNonNull(claimed.state().claim());
        if (claim.surge() != null) {
            return surge(judged, deadlines).begin(claimed);
        }
        Map<Integer, Outcome> outcomes = new ConcurrentHashMap<>();
        // One container's commands go in turn, since ECS Exec allows it only two sessions.
        Collection<List<Integer>> byTask = IntStream.range(0, claim.calls().size())
                .boxed()
                .collect(Collectors.groupingBy(
                        index -> String.valueOf(claim.calls().get(index).taskArn()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
        workers.each(
                byTask,
                CALLS_AT_ONCE,
                indexes -> indexes.forEach(
                        index -> outcomes.put(index, make(claim, claim.calls().get(index), id, deadlines))));
        return record(claimed, outcomes, deadlines);
    }

    /** Makes the steps of a surge in this service. */
    public SurgeRunner surge(JudgedService judged, SweepDeadlines deadlines) {
        return new SurgeRunner(ports.fleet(), ports.restarter(), store, clock, judged, deadlines);
    }

    /** Fetches the results that were pending when the last sweep ended. */
    public Store.Stored collect(Store.Stored stored, SweepDeadlines deadlines) {
        Claim claim = stored.state().claim();
        Map<Integer, Outcome> outcomes = new HashMap<>();
        for (int i = 0; claim != null && i < claim.calls().size(); i++) {
            Call call = claim.calls().get(i);
            String ticket = call.outcome() == null ? null : call.outcome().ticket();
            if (ticket != null && call.reload() != null && clock.instant().isBefore(deadlines.collectUntil())) {
                Call.Reload reload = call.reload();
                Outcome outcome = Deadline.at(deadlines.collectUntil(), clock)
                        .call(() -> sender(reload).collect(reload, ticket));
                if (outcome.status() != Outcome.Status.PENDING) {
                    outcomes.put(i, outcome);
                }
            }
        }
        return outcomes.isEmpty() ? stored : record(stored, outcomes, deadlines);
    }

    private Outcome make(Claim claim, Call call, ServiceId id, SweepDeadlines deadlines) {
        Call.Reload reload = call.reload();
        if (reload == null) {
            return deadlines.restartCall(clock, () -> restart(claim, call, id));
        }
        Duration left = Duration.between(clock.instant(), deadlines.actUntil());
        if (left.isNegative() || left.isZero()) {
            return Outcome.neverStarted("the sweep ran out of time");
        }
        return Deadline.at(deadlines.actUntil(), clock).call(() -> send(reload, left, deadlines));
    }

    private Outcome restart(Claim claim, Call call, ServiceId id) {
        return switch (claim.action()) {
            case REDEPLOY -> ports.restarter().redeploy(id);
            case STOP ->
                ports.restarter()
                        .stop(
                                id.cluster(),
                                Objects.requireNonNull(call.taskArn()),
                                "leasewatch: " + Words.list(claim.goal().findingKeys()));
            case NONE, SIGNAL, SCRIPT, HTTP, SURGE ->
                throw new IllegalArgumentException(claim.action() + " is not one call");
        };
    }

    /** A script that ends with the sweep is started only if the sweep can wait for it. It would be cut off halfway otherwise. */
    private Outcome send(Call.Reload reload, Duration left, SweepDeadlines deadlines) {
        Duration timeout = reload.command().timeout();
        boolean waitedFor = Routes.rules(reload.destination().route()).endsWithTheSweep(reload.command());
        if (!waitedFor || timeout.compareTo(left) < 0) {
            return sender(reload).send(reload, Times.min(left, timeout.plus(OVERHEAD)));
        }
        if (deadlines.start().plus(timeout).isBefore(deadlines.actUntil())) {
            return Outcome.neverStarted("too little of the sweep's time was left");
        }
        String why = "was not started: a sweep can't wait " + Times.format(timeout)
                + " for ECS Exec; lower leasewatch.script-timeout, or raise SweepTimeout";
        return new Outcome(Outcome.Status.FAILED, why, null, null, null);
    }

    private RouteSender sender(Call.Reload reload) {
        return switch (reload.destination().route()) {
            case ORDER -> new OrderSender(ports.orders(), ports.receipts(), ports.fleet());
            case RUN_COMMAND, EXEC -> new RouteSender.Through(ports.sender());
        };
    }

    private Store.Stored record(Store.Stored stored, Map<Integer, Outcome> outcomes, SweepDeadlines deadlines) {
        ServiceState state = stored.state();
        Claim claim = Objects.requireNonNull(state.claim());
        var stamp = new EventStamp(clock.instant(), deadlines.by());
        Map<Integer, Outcome> kept = new TreeMap<>(outcomes);
        kept.replaceAll((index, outcome) -> keep(claim.calls().get(index), outcome, claim, state.id(), stamp));
        return store.save(stored, Outcomes.record(state, kept, stamp))
                .orElseThrow(() -> new Unavailable("another sweep wrote its state meanwhile"));
    }

    /**
     * Stores the delivery and the script's output. If the delivery is not stored, the task still looks stale, so the
     * outcome is unknown.
     */
    private Outcome keep(Call call, Outcome outcome, Claim claim, ServiceId id, EventStamp stamp) {
        Call.Reload reload = call.reload();
        if (reload == null) {
            return outcome;
        }
        String arn = reload.destination().taskArn();
        try {
            if (outcome.status() == Outcome.Status.DELIVERED) {
                ports.receipts().deliver(Task.idOf(arn), reload.deliveries());
            }
        } catch (Unavailable e) {
            return Outcome.unknown("its delivery could not be stored: " + e.why());
        }
        try {
            if (outcome.output() != null) {
                ports.eventStore()
                        .keep(stamp.event(
                                Event.Type.SCRIPT_OUTPUT,
                                id,
                                Event.Subject.of(claim.action()),
                                List.of(arn),
                                outcome.output()));
            }
            return outcome;
        } catch (Unavailable e) {
            // The outcome matters more than the output, and must still be recorded.
            return outcome;
        }
    }
}
