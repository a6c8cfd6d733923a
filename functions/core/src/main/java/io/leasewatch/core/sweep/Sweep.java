package io.leasewatch.core.sweep;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.act.RemedyRunner;
import io.leasewatch.core.act.RenderRequests;
import io.leasewatch.core.act.SweepDeadlines;
import io.leasewatch.core.call.CallBudget;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.check.CheckResult;
import io.leasewatch.core.check.FleetCheck;
import io.leasewatch.core.check.StoredState;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.plan.Planner;
import io.leasewatch.core.plan.ServicePlan;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.scan.ScanProgress;
import io.leasewatch.core.scan.Scope;
import io.leasewatch.core.source.ChangeRecord;
import io.leasewatch.core.state.Bookmark;
import io.leasewatch.core.state.Control;
import io.leasewatch.core.state.EventStore;
import io.leasewatch.core.state.StackState;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.wake.LeaseWatches;
import io.leasewatch.core.wake.NextLook;
import io.leasewatch.core.wake.WakeUp;
import io.leasewatch.core.wake.Watches;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;

/**
 * Runs the steps of one sweep in order, while it holds the lock. A failure in one service does not stop the others, and
 * a later sweep can finish whatever it left undone.
 */
public final class Sweep {
    private static final int SERVICES_AT_ONCE = 8;
    private static final Duration CHANGE_RECORDS_KEPT = Duration.ofDays(45);
    private static final int MOST_FORGOTTEN = 500;

    private final Fleet fleet;
    private final Store store;
    private final EventStore eventStore;
    private final FleetCheck fleetCheck;
    private final RemedyRunner runner;
    private final RenderRequests renderRequests;
    private final EventOutbox outbox;
    private final Workers workers;
    private final Clock clock;

    public Sweep(Ports ports, Planner planner) {
        this.fleet = ports.fleet();
        this.store = ports.table().store();
        this.eventStore = ports.table().eventStore();
        this.fleetCheck = ports.fleetCheck(planner);
        this.workers = ports.workers();
        this.clock = ports.clock();
        Ports.Table table = ports.table();
        var remedyPorts = new RemedyRunner.Ports(
                fleet, ports.restarter(), ports.sender(), ports.orders(), table.receipts(), table.eventStore());
        this.runner = new RemedyRunner(remedyPorts, store, workers, clock);
        this.renderRequests = new RenderRequests(ports.orders(), clock);
        this.outbox = new EventOutbox(store, table.eventStore(), ports.publisher());
    }

    /**
     * @param deployed whether these are the stack's own settings, and not a command line's
     * @throws Unavailable if the table, or the list of clusters, can't be read; nothing has then been done
     */
    public SweepResult run(WakeUp wakeUp, Settings settings, boolean deployed, SweepDeadlines deadlines) {
        if (!Deadline.at(deadlines.lookUntil(), clock)
                .call(() -> store.lock(deadlines.owner(), clock.instant(), deadlines.lockedUntil()))) {
            return SweepResult.without(SweepResult.Status.LOCKED);
        }
        try {
            return Deadline.at(deadlines.storeUntil(), clock)
                    .call(() -> new Round(settings, deployed, deadlines).run(wakeUp));
        } finally {
            try {
                Deadline.at(deadlines.unlockBy(), clock).run(() -> store.unlock(deadlines.owner()));
            } catch (Unavailable e) {
                // The lock expires by itself.
            }
        }
    }

    public ScanProgress progress() {
        return fleetCheck.progress();
    }

    private final class Round {
        private final Settings settings;
        private final boolean deployed;
        private final SweepDeadlines deadlines;
        private final SweepErrors errors = new SweepErrors();
        private final ServiceUpdates updates;

        Round(Settings settings, boolean deployed, SweepDeadlines deadlines) {
            this.settings = settings;
            this.deployed = deployed;
            this.deadlines = deadlines;
            this.updates = new ServiceUpdates(store, runner, outbox, clock, settings, deadlines, errors);
        }

        SweepResult run(WakeUp wakeUp) {
            StoredState past = StoredState.read(store);
            Optional<Scope> scope = scope(wakeUp, past);
            if (scope.isEmpty()) {
                return SweepResult.without(SweepResult.Status.NEEDLESS);
            }
            boolean full = scope.get().only() == null;
            Map<ServiceId, Store.Stored> states = withResults(past, scope.get());
            var current = past.withServices(states);

            var request = new FleetCheck.Request(scope.get(), settings, current, deadlines.by(), deadlines.lookUntil());
            CheckResult check = Deadline.at(deadlines.planUntil(), clock).call(() -> fleetCheck.run(request));
            states.forEach((id, stored) -> updates.noteRisk(stored.state()));
            // Record which Vault answered before acting on its answers, so that the next sweep won't trust another.
            rememberVault(check, past);
            Set<String> undated = keep(check.unsaved());
            Map<Boolean, List<ServicePlan>> byNeed = check.plans().stream()
                    .filter(plan -> undated.isEmpty()
                            || plan.reviewed()
                                    .judged()
                                    .findings()
                                    .map(Finding::change)
                                    .noneMatch(change -> change != null && undated.contains(change.source())))
                    .collect(Collectors.partitioningBy(plan -> !plan.makesCalls()));
            var callBudget = new CallBudget(Duration.between(clock.instant(), deadlines.storeUntil()), clock);
            boolean queued = NextLook.anyWaitsForTheBudget(check.plans());
            for (boolean idle : List.of(false, true)) {
                workers.each(
                        Objects.requireNonNull(byNeed.get(idle)),
                        SERVICES_AT_ONCE,
                        plan -> errors.attempt(
                                plan.reviewed().id(),
                                () -> updates.carryOut(
                                        plan, current.of(plan.reviewed().id()), queued, callBudget)));
            }
            renderRequests.make(check, past.controls());
            Bookmark next = check.observation().next();
            if (full && deployed && !Objects.equals(next, past.bookmark())) {
                errors.attempt("where the next sweep begins", () -> store.mark(next));
            }
            errors.attempt("the pulse's list", () -> Watches.update(store, check, id -> lookedFor(id, scope.get())));
            if (deployed) {
                errors.attempt("the pulse's leases", () -> LeaseWatches.update(store, check, workers));
            }
            if (full && deployed) {
                finishFullSweep(states, check, past, scope.get(), callBudget);
            }
            store.takeDamaged().forEach(why -> errors.add(Control.EVERYTHING, why));
            return updates.result(check);
        }

        /**
         * Returns the sources whose records could not be stored. Nothing is done about their changes, since the next sweep gives them
         * another date, and would act again.
         */
        private Set<String> keep(List<ChangeRecord> records) {
            Set<String> lost =
                    records.stream().map(each -> each.current().name()).collect(Collectors.toCollection(HashSet::new));
            errors.attempt(
                    "when sources changed",
                    () -> Deadline.current()
                            .share(1, 3)
                            .run(() -> records.forEach(each -> {
                                store.keepChangeRecord(each);
                                lost.remove(each.current().name());
                            })));
            return lost;
        }

        /** Does the steps that only the stack's own sweep of the whole fleet may do. */
        private void finishFullSweep(
                Map<ServiceId, Store.Stored> states,
                CheckResult check,
                StoredState past,
                Scope scope,
                CallBudget callBudget) {
            updates.alertUnseen(states, check, scope, callBudget);
            states.forEach((id, stored) -> errors.attempt(id, () -> updates.forgetIfAbandoned(stored, scope)));
            errors.attempt("deferred events", outbox::retryDeferred);
            errors.attempt("unused sightings", () -> forgetUnusedChangeRecords(past.memory()));
            errors.attempt(
                    "the day's summary",
                    () -> DailyRecord.keep(
                            eventStore,
                            past.memory(),
                            check,
                            !Metrics.faults(updates.result(check)).isEmpty(),
                            deadlines));
            errors.attempt(
                    "the record of this sweep",
                    () -> store.remember(memory(check, past).swept(deadlines.start(), settings)));
        }

        private Map<ServiceId, Store.Stored> withResults(StoredState past, Scope scope) {
            Map<ServiceId, Store.Stored> states = new ConcurrentSkipListMap<>(past.services());
            List<ServiceId> claimed = states.keySet().stream()
                    .filter(id -> past.of(id).state().claim() != null
                            && (scope.only() == null || scope.only().contains(id)))
                    .toList();
            workers.each(
                    claimed,
                    SERVICES_AT_ONCE,
                    id -> errors.attempt(id, () -> states.put(id, runner.collect(past.of(id), deadlines))));
            return states;
        }

        private Optional<Scope> scope(WakeUp wakeUp, StoredState past) {
            Instant lastSweep = past.memory().lastSweep();
            if (wakeUp.everything()) {
                boolean served = wakeUp.hops() > 0 && lastSweep != null && lastSweep.isAfter(wakeUp.sentAt());
                if (!served) {
                    return Optional.of(FullScope.of(fleetCheck.clusters(settings), past));
                }
            }
            Set<ServiceId> only = new TreeSet<>(wakeUp.services());
            var budget = new CallBudget(Duration.between(deadlines.start(), deadlines.collectUntil()), clock);
            wakeUp.tasks().forEach((cluster, ids) -> {
                if (settings.covers(cluster)) {
                    errors.attempt(
                            "the tasks that asked for a look",
                            () -> budget.call(cluster, () -> fleet.tasks(cluster, List.copyOf(ids)))
                                    .forEach(task -> only.add(task.service())));
                }
            });
            return WakeUpScope.around(only, past, settings, clock.instant());
        }

        /** The stack's own full sweep also covers the clusters that it no longer watches. */
        private boolean lookedFor(ServiceId id, Scope scope) {
            return scope.only() == null
                    ? deployed || scope.clusters().contains(id.cluster())
                    : scope.only().contains(id);
        }

        /** Runs in the first sweep of each day. A change record that is in use is written again at least that often. */
        private void forgetUnusedChangeRecords(StackState memory) {
            Instant today = deadlines.start().truncatedTo(ChronoUnit.DAYS);
            if (memory.lastSweep() != null && memory.lastSweep().isBefore(today)) {
                store.changeRecords().values().stream()
                        .filter(changeRecord -> changeRecord.lookedAt().isBefore(today.minus(CHANGE_RECORDS_KEPT)))
                        .limit(MOST_FORGOTTEN)
                        .forEach(store::forget);
            }
        }

        private void rememberVault(CheckResult check, StoredState past) {
            StackState memory = memory(check, past);
            if (!memory.equals(past.memory())) {
                store.remember(memory);
            }
        }

        private StackState memory(CheckResult check, StoredState past) {
            String seen = check.observation().vault();
            return seen != null && past.memory().knownVault(past.controls()) == null
                    ? past.memory().withVault(seen, check.at())
                    : past.memory();
        }
    }
}
